package web

import (
	"bytes"
	"errors"
	"html/template"
	"io"
	"net/http"
	"slices"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/notebook"
	"github.com/hearsay/hearsay/warehouse"
)

type notebookCell struct {
	Prose        template.HTML
	SQL, Console string
	Pictures     []picture
	Drawn        bool
	Table        table
	Menu         *menu
}

// A menu offers the values of a notebook's parameter.
type menu struct {
	Name, Chosen string
	More         bool // there are more choices than it offers
	Choices      []choice
}

type choice struct{ Value, Text string }

// markdown leaves out raw HTML and script links.
var markdown = goldmark.New(goldmark.WithExtensions(extension.Table))

// notebookCells shows a notebook that has been run: in the site, or else for a file.
func notebookCells(n *notebook.Notebook, inSite bool) ([]notebookCell, error) {
	var cells []notebookCell
	for _, c := range n.Cells {
		var prose bytes.Buffer
		if err := markdown.Convert([]byte(c.Prose), &prose); err != nil {
			return nil, err
		}
		out := notebookCell{Prose: template.HTML(prose.String())}
		switch {
		case c.Chooses() != "" && inSite:
			out.Menu = menuOf(c, n.Values[c.Chooses()])
		case c.Chooses() == "" && c.SQL != "":
			out.SQL, out.Table = c.SQL, answerTable(c.Answer, c.Cut, inSite)
			if inSite {
				out.Console = consoleLink(c.SQL, n.Values)
				out.Table.Rest = anchor{"See the rest in the console", out.Console}
			}
			for _, sheet := range c.Charts {
				p := newPicture("", sheet)
				p.Rest = anchor{"See the rows in the console", out.Console}
				out.Pictures, out.Drawn = append(out.Pictures, p), p.SVG != ""
			}
			if len(c.Answer.Rows) == 0 {
				out.Pictures = []picture{{Note: notebook.Empty}}
			}
		}
		cells = append(cells, out)
	}
	return cells, nil
}

func menuOf(c *notebook.Cell, chosen string) *menu {
	m := &menu{Name: c.Chooses(), Chosen: chosen, More: c.Answer.More}
	for _, row := range c.Answer.Table().Rows {
		m.Choices = append(m.Choices, choice{row[0], row[len(row)-1]})
	}
	if chosen != "" && !slices.ContainsFunc(m.Choices, func(c choice) bool { return c.Value == chosen }) {
		m.Choices = slices.Insert(m.Choices, 0, choice{chosen, chosen})
	}
	return m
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

type listedNotebook struct {
	*notebook.Notebook
	Command string
}

func (s *site) notebookList(*http.Request, *warehouse.Warehouse) (http.Handler, error) {
	var all []listedNotebook
	for _, n := range notebook.Shipped() {
		all = append(all, listedNotebook{n, s.command("notebook", n.Name, "-o", n.Name+".html")})
	}
	return &page{template: "notebooks", Title: "Notebooks", Section: "notebooks", Data: all}, nil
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
	var unknown *notebook.UnknownError
	if err := n.Run(r.Context(), w, values); errors.As(err, &unknown) {
		return nil, noSuch(unknown.Parameter)
	} else if err != nil {
		return nil, err
	}
	cells, err := notebookCells(n, true)
	return &page{template: "notebook", Title: n.Title, Section: "notebooks", Data: cells}, err
}
