package render

import (
	"time"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/warehouse"
)

// ShortHash returns as much of a commit's hash as people quote.
func ShortHash(hash string) string { return hash[:min(len(hash), 10)] }

// Citations writes the commits that cite a mail's thread, or the threads that a commit cites.
func (t *Terminal) Citations(m *ingest.Message, all []warehouse.Citation) {
	if len(all) > 0 {
		t.Printf("\n")
	}
	for _, c := range all {
		if m.Commit != nil {
			t.Printf("  discussed in %s: %s\n", Safe(c.ThreadID), Safe(c.Subject))
			continue
		}
		t.Printf("  committed %s as %s: %s\n", c.Committed.Format(time.DateOnly), ShortHash(c.Commit), Safe(c.Title))
		if c.RevertedBy != "" {
			t.Printf("    reverted by %s\n", ShortHash(c.RevertedBy))
		}
	}
}

// CitationJSON is a commit and a thread that it cites.
type CitationJSON struct {
	Commit      string     `json:"commit"`
	MessageID   string     `json:"message_id"`
	CommittedAt *time.Time `json:"committed_at"`
	RevertedBy  *string    `json:"reverted_by"`
	ThreadID    string     `json:"thread_id"`
}

// NewCitationsJSON converts citations.
func NewCitationsJSON(all []warehouse.Citation) []CitationJSON {
	return each(all, func(_ int, c warehouse.Citation) CitationJSON {
		return CitationJSON{c.Commit, c.MessageID, Known(c.Committed), Known(c.RevertedBy), c.ThreadID}
	})
}
