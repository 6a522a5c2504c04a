// Package notebook reads and runs notebooks: Markdown whose fenced SQL is shown as a table or a chart.
package notebook

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/chart"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/notebooks"
)

// A Notebook is prose and queries in turn.
type Notebook struct {
	Name, Title, About string
	Cells              []*Cell
	Values             map[string]string // of the parameters, as it was run
}

// A Cell is some prose and the query after it. The last has no query.
type Cell struct {
	Prose, SQL string
	Line       int // of the query's fence
	fence      fence

	// Run fills these in.
	Answer *rows.Answer    // the rows to show
	Cut    string          // a sentence, if there are more
	Charts []chart.Drawing // several, if it has more rows than one holds
}

// Chooses returns the parameter whose values the query lists, with a description beside each, or "".
func (c *Cell) Chooses() string { return c.fence.choices }

// Shipped returns the notebooks that come with the program.
func Shipped() []*Notebook {
	names, _ := fs.Glob(notebooks.Files, "*.md") // the pattern is well formed
	var all []*Notebook
	for _, name := range names {
		all = append(all, Named(strings.TrimSuffix(name, ".md")))
	}
	return all
}

// Named returns a shipped notebook, or nil.
func Named(name string) *Notebook {
	source, err := notebooks.Files.ReadFile(name + ".md")
	if err != nil {
		return nil
	}
	n, err := Parse(name, source)
	if err != nil {
		panic(err) // the tests run them all
	}
	return n
}

// Parse reads a notebook.
func Parse(name string, source []byte) (*Notebook, error) {
	source = bytes.ReplaceAll(bytes.TrimPrefix(source, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	n, from := &Notebook{Name: name}, 0
	for node := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			if n.Title == "" {
				n.Title = string(node.Lines().Value(source))
			}
		case *ast.Paragraph:
			if n.About == "" {
				n.About, _, _ = strings.Cut(strings.Join(strings.Fields(string(node.Lines().Value(source))), " ")+" ", ". ")
			}
		case *ast.FencedCodeBlock:
			if !bytes.EqualFold(node.Language(source), []byte("sql")) || node.Lines().Len() == 0 {
				continue
			}
			start, end := bytes.LastIndexByte(source[:node.Info.Segment.Start], '\n')+1, node.Lines().At(node.Lines().Len()-1).Stop
			c := &Cell{Prose: string(source[from:start]), SQL: string(node.Lines().Value(source)), Line: 1 + bytes.Count(source[:start], []byte("\n"))}
			var err error
			if c.fence, err = parseFence(strings.Fields(string(node.Info.Segment.Value(source)))[1:]); err != nil {
				return nil, fmt.Errorf("%s, line %d: %w", name, c.Line, err)
			}
			closing, _, _ := bytes.Cut(source[end:], []byte("\n"))
			n.Cells, from = append(n.Cells, c), min(len(source), end+len(closing)+1)
		}
	}
	if n.Cells = append(n.Cells, &Cell{Prose: string(source[from:])}); n.Title == "" {
		n.Title = name
	}
	return n, nil
}
