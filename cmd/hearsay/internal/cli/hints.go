package cli

import (
	"os"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/hint"
	"github.com/hearsay/hearsay/replay"
)

// hints returns the place for the commands that this one suggests. They name the warehouse unless it is found
// by default, and $HEARSAY_DB does not count as that, since it may have been set for this command alone.
func (a *app) hints() hint.Place {
	var place hint.Place
	if isDefault := a.db == "hearsay.duckdb" && os.Getenv("HEARSAY_DB") == ""; a.db != "" && !isDefault {
		place = hint.For(a.db)
	}
	place.Queue = a.queue
	return place
}

// noteUnfinished keeps the command out of the report, which is written to be pasted into a mail.
func (a *app) noteUnfinished(r *replay.Report) {
	if !r.Finished {
		a.warn("replay %s is unfinished; go on with: %s", r.ID, a.hints().Resume(r, hint.Given{Source: os.Getenv("HEARSAY_SOURCE")}))
	}
}
