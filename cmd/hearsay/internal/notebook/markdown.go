package notebook

import (
	"fmt"
	"io"
	"strings"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
)

// Empty is shown in place of an answer that has no rows.
const Empty = "Nothing in this warehouse answers that."

// WriteMarkdown writes a notebook that has been run. Picture returns the Markdown that shows a chart.
func (n *Notebook) WriteMarkdown(w io.Writer, picture func(svg string) (string, error)) error {
	out := &render.Terminal{Writer: w}
	for _, c := range n.Cells {
		out.Printf("%s", c.Prose)
		switch {
		case c.SQL == "":
			continue
		case c.SVG != "":
			shown, err := picture(c.SVG)
			if err != nil {
				return err
			}
			out.Printf("%s\n", strings.TrimSpace(shown+"\n\n"+c.Note))
		case len(c.Answer.Rows) == 0:
			out.Printf("*%s*\n", Empty)
			continue
		}
		if c.SVG != "" {
			out.Printf("\n")
		}
		const mostShown = 100
		table := c.Answer.Table()
		more := len(table.Rows) > mostShown
		table.Rows = table.Rows[:min(len(table.Rows), mostShown)]
		if out.MarkdownTable(table); more {
			fmt.Fprintf(w, "\nOnly the first %d rows are shown.\n", mostShown)
		}
	}
	return nil
}
