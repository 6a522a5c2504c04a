package web

import (
	"strings"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/internal/text/mask"
)

// A table is what the template of that name shows.
type table struct {
	Heads []cell
	Rows  [][]cell
	Notes []string // what is left out
	Rest  anchor   // where to find that
}

type anchor struct{ Text, URL string }

type cell struct {
	Text, Link  string
	Right, Null bool
	Long        bool // it may be broken into lines
}

// newTable masks the addresses in a table.
func newTable(t render.Table) table { return tableOf(t, mask.Text) }

func tableOf(t render.Table, shown func(string) string) table {
	const long, longest = 32, 2000
	var out table
	for i, head := range t.Heads {
		out.Heads = append(out.Heads, cell{Text: mask.Text(head), Right: t.Right[i]})
	}
	for _, row := range t.Rows {
		cells := make([]cell, len(row))
		for i, text := range row {
			if text = shown(text); len(text) > longest {
				text = strings.ToValidUTF8(text[:longest], "") + "…"
				out.Notes = []string{"Text past " + grouped(longest) + " bytes in a cell is cut."}
			}
			cells[i] = cell{Text: text, Right: t.Right[i], Long: len(text) > long}
		}
		out.Rows = append(out.Rows, cells)
	}
	return out
}

var pagesOf = map[rows.Kind]string{rows.Mail: "mail", rows.Commit: "mail", rows.Thread: "thread", rows.Claim: "claims"}

// answerTable shows an answer, which is masked already, with a sentence on the rows that it lacks.
// In the site, ids lead to their pages.
func answerTable(a *rows.Answer, cut string, linked bool) table {
	t := tableOf(a.Table(), func(text string) string { return text })
	if a.More {
		t.Notes = append(t.Notes, cut)
	}
	for i, row := range t.Rows {
		for j := range row {
			row[j].Null = a.Rows[i][j] == nil
			if kind := a.Names(i, j); linked && kind != "" {
				row[j].Link = link(pagesOf[kind], row[j].Text)
			}
		}
	}
	return t
}
