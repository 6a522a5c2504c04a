package web

import (
	"bytes"
	"html/template"
	"io"
	"net/http"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/notebook"
	"github.com/hearsay/hearsay/warehouse"
)

type notebookCell struct {
	Prose, SVG template.HTML
	SQL, Note  string
	Table      table
	Linked     bool
}

// markdown leaves out raw HTML and script links.
var markdown = goldmark.New(goldmark.WithExtensions(extension.Table))

func notebookCells(n *notebook.Notebook, linked bool) ([]notebookCell, error) {
	var cells []notebookCell
	for _, c := range n.Cells {
		var prose bytes.Buffer
		if err := markdown.Convert([]byte(c.Prose), &prose); err != nil {
			return nil, err
		}
		out := notebookCell{Prose: template.HTML(prose.String()), SVG: template.HTML(c.SVG), SQL: c.SQL, Note: c.Note, Linked: linked}
		if c.SQL != "" {
			if out.Table = answerTable(c.Answer, 200, linked); len(c.Answer.Rows) == 0 {
				out.Note = notebook.Empty
			}
		}
		cells = append(cells, out)
	}
	return cells, nil
}

// WriteNotebook writes a notebook that has been run as one page that needs no other file.
func WriteNotebook(w io.Writer, n *notebook.Notebook) error {
	cells, err := notebookCells(n, false)
	if err != nil {
		return err
	}
	style, err := files.ReadFile("static/style.css")
	if err != nil {
		return err
	}
	return templates.ExecuteTemplate(w, "alone.html", struct {
		Title string
		Style template.CSS
		Data  []notebookCell
	}{n.Title, template.CSS(style), cells})
}

func notebookList(*http.Request, *warehouse.Warehouse) (http.Handler, error) {
	return &page{template: "notebooks", Title: "Notebooks", Section: "notebooks", Data: notebook.Shipped()}, nil
}

func notebookPage(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	n := notebook.Named(r.PathValue("name"))
	if n == nil {
		return nil, warehouse.ErrNotFound
	}
	values := map[string]string{}
	for _, name := range n.Parameters() {
		values[name] = typed(r.FormValue(name))
	}
	if err := n.Run(r.Context(), w, values); err != nil {
		return nil, err
	}
	cells, err := notebookCells(n, true)
	return &page{template: "notebook", Title: n.Title, Section: "notebooks", Data: cells}, err
}
