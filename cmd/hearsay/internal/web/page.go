package web

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/text/mask"
	"github.com/hearsay/hearsay/internal/text/phrase"
)

//go:embed templates static
var files embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"mask": mask.Text, "link": link, "date": date, "grouped": grouped, "count": phrase.Count,
	"plainWords": checked.InPlainWords, "shortHash": render.ShortHash,
	"bytes": func(size int64) string { return grouped(int(size)) + " bytes" },
	"join":  func(ids []string) string { return strings.Join(ids, " ") },
	"words": func(name string) string { return strings.ReplaceAll(name, "_", " ") },
}).ParseFS(files, "templates/*.html"))

// A page is a template in the site's frame.
type page struct {
	template string
	status   int

	Title   string
	Section string // of the navigation
	Refresh bool
	Address string // without its fragment
	Reparse string // the command that would renew outdated rows
	Ingest  string // the one that would load some mail
	Data    any    // the template's own type
	Main    template.HTML
}

func (p *page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.Address = r.URL.RequestURI()
	var main, whole bytes.Buffer
	err := templates.ExecuteTemplate(&main, p.template+".html", p)
	if err == nil {
		p.Main = template.HTML(main.String())
		err = templates.ExecuteTemplate(&whole, "frame.html", p)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if p.Refresh {
		w.Header().Set("Retry-After", "2")
	}
	w.WriteHeader(max(p.status, http.StatusOK))
	_, _ = whole.WriteTo(w) // the reader may have left
}

// link returns the path of a mail, a thread or a claim.
func link(kind, id string) string { return "/" + kind + "/" + url.PathEscape(id) }

func date(t time.Time) string {
	if t.IsZero() {
		return "undated"
	}
	return t.UTC().Format(time.DateOnly)
}

func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return grouped(n/1000) + "," + strconv.Itoa(1000 + n%1000)[1:]
}
