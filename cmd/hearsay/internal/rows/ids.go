package rows

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/warehouse"
)

// A Kind is what an id names.
type Kind string

// The kinds.
const (
	Mail   Kind = "mail"
	Thread Kind = "thread"
	Claim  Kind = "claim"
	Commit Kind = "commit"
)

// kinds is all that one id names. A thread has the id of its first mail.
type kinds map[Kind]bool

const idsQuery = `WITH wanted AS MATERIALIZED (SELECT unnest($1::VARCHAR[]) AS id)
SELECT message_id, 'mail' FROM messages WHERE message_id IN (FROM wanted)
UNION SELECT thread_id, 'thread' FROM messages WHERE thread_id IN (FROM wanted)
UNION SELECT claim_id, 'claim' FROM claims WHERE claim_id IN (FROM wanted)
UNION SELECT commit, 'commit' FROM commits WHERE commit IN (FROM wanted)`

var hash = regexp.MustCompile(`^[0-9a-f]{12,64}$`)

// identify looks up which of the values are ids, since a query may give their column any name.
func (a *Answer) identify(ctx context.Context, w *warehouse.Warehouse) error {
	wanted := map[string]bool{}
	for _, values := range a.Rows {
		for i, v := range values {
			text, _ := v.(string)
			oneWord := text != "" && !strings.ContainsAny(text, " \n")
			if oneWord && (strings.HasSuffix(a.Columns[i].Name, "_id") || strings.Contains(text, "@") || hash.MatchString(text)) {
				wanted[text] = true
			}
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	a.ids = map[string]kinds{}
	_, err := w.Query(ctx, idsQuery, func(_ []warehouse.Column, values []any) error {
		id, kind := values[0].(string), Kind(values[1].(string))
		if a.ids[id] == nil {
			a.ids[id] = kinds{}
		}
		a.ids[id][kind] = true
		return nil
	}, slices.Collect(maps.Keys(wanted)))
	return err
}

// Names returns what the value at a row and column is the id of, or "".
func (a *Answer) Names(row, column int) Kind {
	text, _ := a.Rows[row][column].(string)
	preferred := []Kind{Mail, Thread, Claim, Commit}
	if strings.Contains(strings.ToLower(a.Columns[column].Name), string(Thread)) {
		preferred = []Kind{Thread, Mail, Claim, Commit}
	}
	for _, kind := range preferred {
		if a.ids[text][kind] {
			return kind
		}
	}
	return ""
}
