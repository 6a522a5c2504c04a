package notebook

import (
	"io"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
)

// Empty is shown in place of an answer that has no rows.
const Empty = "Nothing in this warehouse answers that."

// WriteMarkdown writes a notebook that has been run. Picture returns the Markdown that shows a chart.
func (n *Notebook) WriteMarkdown(w io.Writer, picture func(svg string) (string, error)) error {
	out := &render.Terminal{Writer: w}
	for _, c := range n.Cells {
		out.Printf("%s", c.Prose)
		if c.SQL == "" || c.Chooses() != "" {
			continue
		}
		if len(c.Answer.Rows) == 0 {
			out.Printf("*%s*\n", Empty)
			continue
		}
		for _, sheet := range c.Charts {
			if sheet.Wide != "" {
				shown, err := picture(sheet.Wide)
				if err != nil {
					return err
				}
				out.Printf("%s\n\n", shown)
			}
			if sheet.Note != "" {
				out.Printf("%s\n\n", sheet.Note)
			}
		}
		if out.MarkdownTable(c.Answer.Table()); c.Cut != "" {
			out.Printf("\n%s\n", c.Cut)
		}
	}
	return nil
}
