package web

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/internal/checked"
	"github.com/hearsay/hearsay/warehouse"
)

var (
	orders = []string{"newest", "oldest", "claimed", "measured", "author", "verdict"}
)

const perPage = 50

type claimsData struct {
	Search, Author string
	Menus          []menu
	Filtered       bool
	Claims         []warehouse.Claim
	Total          int
	Pager          pager
}

// A menu is one filter's choices.
type menu struct {
	Name, Chosen string
	Choices      []string
	Optional     bool
}

type pager struct {
	Page           int
	Previous, Next string
}

func pageNumber(r *http.Request) (int, error) {
	n, err := strconv.Atoi(cmp.Or(r.FormValue("page"), "1"))
	if err != nil || n < 1 || n > 1e6 {
		return 0, badRequest("A page is a number from 1.")
	}
	return n, nil
}

func newPager(r *http.Request, n int, more bool) pager {
	at := func(n int) string {
		query := r.URL.Query()
		maps.DeleteFunc(query, func(name string, _ []string) bool { return query.Get(name) == "" })
		query.Set("page", strconv.Itoa(n))
		return "?" + query.Encode()
	}
	p := pager{Page: n}
	if n > 1 {
		p.Previous = at(n - 1)
	}
	if more {
		p.Next = at(n + 1)
	}
	return p
}

func claimFilter(query url.Values) (warehouse.ClaimFilter, error) {
	var errs []error
	chosen := func(name string, allowed []string) []string {
		words := strings.FieldsFunc(strings.Join(query[name], ","), func(r rune) bool { return r == ',' })
		if slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(allowed, word) }) {
			errs = append(errs, badRequest(fmt.Sprintf("The %s is one of: %s.", name, strings.Join(allowed, ", "))))
		}
		return words
	}
	year, err := strconv.ParseUint(cmp.Or(query.Get("year"), "0"), 10, 16)
	if err != nil {
		errs = append(errs, badRequest("A year is a number."))
	}
	f := warehouse.ClaimFilter{
		Verdicts: chosen("verdict", checked.Verdicts), Evidence: chosen("evidence", checked.EvidenceLevels), Order: cmp.Or(chosen("sort", orders)...), Year: int(year),
		Grounds: chosen("ground", checked.Grounds), Causes: chosen("cause", checked.Causes),
		Tool: typed(query.Get("tool")), Author: typed(query.Get("author")), Search: typed(query.Get("q")), Limit: perPage,
	}
	return f, cmp.Or(errs...)
}

// typed makes text from a URL fit to be a query's argument.
func typed(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\x00", ""))
}

func claims(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	query := r.URL.Query()
	f, err := claimFilter(query)
	n, pageErr := pageNumber(r)
	if err := cmp.Or(err, pageErr); err != nil {
		return nil, err
	}
	f.Offset = (n - 1) * perPage
	d := claimsData{Search: f.Search, Author: f.Author, Filtered: len(query) > 0}
	d.Claims, d.Total, err = w.Claims(r.Context(), f)
	d.Pager = newPager(r, n, d.Total > n*perPage)
	tools, toolsErr := tallies(r, w, "SELECT DISTINCT tool AS name FROM claims WHERE tool IS NOT NULL ORDER BY name")
	years, yearsErr := tallies(r, w, "SELECT DISTINCT year(sent_at) AS name FROM claims WHERE sent_at IS NOT NULL ORDER BY name DESC")
	for _, m := range []menu{
		{"verdict", strings.Join(f.Verdicts, ","), checked.Verdicts, true}, {"evidence", strings.Join(f.Evidence, ","), checked.EvidenceLevels, true},
		{"ground", strings.Join(f.Grounds, ","), checked.Grounds, true}, {"cause", strings.Join(f.Causes, ","), checked.Causes, true},
		{"tool", f.Tool, names(tools), true}, {"year", query.Get("year"), names(years), true}, {"sort", f.Order, orders, false},
	} {
		if m.Chosen != "" && !slices.Contains(m.Choices, m.Chosen) {
			m.Choices = append([]string{m.Chosen}, m.Choices...)
		}
		d.Menus = append(d.Menus, m)
	}
	return &page{template: "claims", Title: "Claims", Section: "claims", Data: d}, errors.Join(err, toolsErr, yearsErr)
}

func names(all []tally) (out []string) {
	for _, t := range all {
		out = append(out, t.Name)
	}
	return out
}

// claim leads to the claim on its mail's page.
func claim(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	found, err := w.Find(r.Context(), typed(r.PathValue("id")))
	if err != nil {
		return nil, err
	}
	return http.RedirectHandler(link("mail", found.Message.ID)+"#claim-"+found.ClaimID, http.StatusFound), nil
}
