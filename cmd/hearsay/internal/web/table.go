package web

import (
	"strings"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/internal/mask"
)

// A table is what the template of that name shows.
type table struct {
	Heads []cell
	Rows  [][]cell
	Note  string
}

type cell struct {
	Text, Link  string
	Right, Null bool
	Long        bool // it may be broken into lines
}

func newTable(t render.Table) table {
	const long, longest = 32, 2000
	var out table
	for i, head := range t.Heads {
		out.Heads = append(out.Heads, cell{Text: mask.Text(head), Right: t.Right[i]})
	}
	for _, row := range t.Rows {
		cells := make([]cell, len(row))
		for i, text := range row {
			if text = mask.Cell(t.Heads[i], text); len(text) > longest {
				text = strings.ToValidUTF8(text[:longest], "") + "…"
			}
			cells[i] = cell{Text: text, Right: t.Right[i], Long: len(text) > long}
		}
		out.Rows = append(out.Rows, cells)
	}
	return out
}

var pagesOf = map[string]string{"message_id": "mail", "parent_id": "mail", "figures_message_id": "mail", "thread_id": "thread", "claim_id": "claims"}

// answerTable shows the first rows of an answer. In the site, ids lead to their pages.
func answerTable(a *rows.Answer, most int, linked bool) table {
	shown := &rows.Answer{Columns: a.Columns, Rows: a.Rows[:min(most, len(a.Rows))]}
	t := newTable(shown.Table())
	if a.More || len(a.Rows) > most {
		t.Note = "Only the first " + grouped(len(t.Rows)) + " rows are shown."
	}
	for i, row := range t.Rows {
		for j := range row {
			row[j].Null = a.Rows[i][j] == nil
			if kind := pagesOf[a.Columns[j].Name]; linked && kind != "" && row[j].Text != "" {
				row[j].Link = link(kind, row[j].Text)
			}
		}
	}
	return t
}
