// Package web serves a warehouse as pages. They work without their one small script, and need nothing from the network.
package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"time"

	"github.com/hearsay/hearsay/warehouse"
)

// Options say what to serve.
type Options struct {
	Warehouse string        // its path
	Host      string        // the name that the server listens on
	TimeLimit time.Duration // for one page's queries
}

type site struct {
	Options
	views []warehouse.View
}

// New returns the site.
func New(ctx context.Context, o Options) (http.Handler, error) {
	views, err := warehouse.Views(ctx)
	if err != nil {
		return nil, err
	}
	if o.Warehouse, err = filepath.Abs(o.Warehouse); err != nil {
		return nil, err
	}
	s := &site{o, views}
	mux := http.NewServeMux()
	for pattern, build := range map[string]builder{
		"GET /{$}":              overview,
		"GET /news":             s.news,
		"GET /news.atom":        s.feed,
		"GET /claims":           claims,
		"GET /claims/{id}":      claim,
		"GET /search":           search,
		"GET /mail/{id}":        s.mail,
		"GET /thread/{id}":      thread,
		"GET /bisections":       bisections,
		"GET /bisections/{id}":  s.bisection,
		"GET /notebooks":        s.notebookList,
		"GET /notebooks/{name}": notebookPage,
		"GET /sql":              s.console,
		"POST /sql":             s.console,
		"GET /":                 nowhere,
	} {
		mux.Handle(pattern, s.serve(build))
	}
	mux.Handle("GET /static/", http.FileServerFS(files))
	return s.guard(mux), nil
}

// A builder makes the response to a request. The warehouse is open only while it runs, so a slow reader holds no lock.
type builder func(r *http.Request, w *warehouse.Warehouse) (http.Handler, error)

func (s *site) serve(build builder) http.HandlerFunc {
	return func(out http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), s.TimeLimit)
		defer cancel()
		response, err := s.respond(r.WithContext(ctx), build)
		if err != nil {
			response = s.trouble(err)
		}
		if p, ok := response.(*page); ok {
			p.Ingest = s.ingestCommand()
		}
		response.ServeHTTP(out, r)
	}
}

func (s *site) respond(r *http.Request, build builder) (http.Handler, error) {
	// Long enough to outlast a replay that is saving a round.
	w, err := warehouse.Open(r.Context(), s.Warehouse, warehouse.Options{Wait: min(time.Second, s.TimeLimit/2)})
	if err != nil {
		return nil, err
	}
	defer w.Close()
	outdated, err := w.Outdated(r.Context())
	if err != nil {
		return nil, err
	}
	response, err := build(r, w)
	if p, ok := response.(*page); ok && outdated {
		p.Reparse = s.command("reparse")
	}
	return response, err
}

// A badRequest is a mistake in a URL.
type badRequest string

func (e badRequest) Error() string { return string(e) }

// A noSuch is the kind of thing that an address names and the warehouse lacks.
type noSuch string

func (e noSuch) Error() string { return "no such " + string(e) }

func orNoSuch(kind noSuch, err error) error {
	if errors.Is(err, warehouse.ErrNotFound) {
		return kind
	}
	return err
}

// trouble returns a notice that stands in for a page that cannot be shown.
func (s *site) trouble(err error) *page {
	say := func(status int, title, text string) *page {
		return &page{template: "notice", status: status, Title: title, Data: text}
	}
	var bad badRequest
	var kind noSuch
	switch {
	case errors.Is(err, warehouse.ErrBusy):
		p := say(http.StatusServiceUnavailable, "The warehouse is busy", "Another command is writing to it. This page will come back by itself.")
		p.Refresh = true
		return p
	case errors.Is(err, warehouse.ErrMissing):
		return &page{template: "missing", Title: "There is no warehouse yet"}
	case errors.As(err, &kind):
		return say(http.StatusNotFound, "No such "+string(kind), "The warehouse has no "+string(kind)+" with this id.")
	case errors.Is(err, warehouse.ErrNotFound):
		return say(http.StatusNotFound, "Not found", "The warehouse has nothing at this address.")
	case errors.Is(err, context.DeadlineExceeded):
		return say(http.StatusServiceUnavailable, "That took too long", s.tooLong())
	case errors.As(err, &bad):
		return say(http.StatusBadRequest, "That address is not valid", bad.Error())
	}
	return say(http.StatusInternalServerError, "That did not work", s.hints().Complete(err.Error()))
}

func (s *site) tooLong() string {
	advice := s.hints().Complete("'hearsay serve --time-limit' sets another, and 'hearsay sql' has none.")
	return fmt.Sprintf("The query was stopped at the time limit of %s. %s", s.TimeLimit, advice)
}

func nowhere(*http.Request, *warehouse.Warehouse) (http.Handler, error) {
	return nil, warehouse.ErrNotFound
}
