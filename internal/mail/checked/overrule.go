package checked

import (
	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/correction"
)

// OverrulesModel reports whether a person has corrected the parser's reading of a message.
// A correction gives only what changes, so no model's reading may take the place of what it leaves as it is.
func OverrulesModel(m *ingest.Message) bool {
	if m.Correction == "" {
		return false
	}
	file, err := correction.Read(m.Correction)
	return err != nil || !file.OnModel
}
