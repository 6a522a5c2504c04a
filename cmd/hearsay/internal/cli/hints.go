package cli

import (
	"os"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
)

// hints returns the warehouse for the commands that this one suggests. They name it unless it is found by default,
// and $HEARSAY_DB does not count as that, since it may have been set for this command alone.
func (a *app) hints() hint.Warehouse {
	if a.db == "" || a.db == "hearsay.duckdb" && os.Getenv("HEARSAY_DB") == "" {
		return ""
	}
	return hint.For(a.db)
}
