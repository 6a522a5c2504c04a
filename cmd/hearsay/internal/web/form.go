package web

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/period"
)

// A form reads a listing's filters from its URL, and collects the fields that show them.
type form struct {
	query  url.Values
	Fields []field
	err    error // the first mistake
}

// A field is a menu if it has choices, and else a box to type in.
type field struct {
	Name, Label, Value, Hint string
	Choices                  []string
	Wide, Wrong              bool
}

func newForm(r *http.Request) *form { return &form{query: r.URL.Query()} }

// typed makes text from a URL fit to be a query's argument.
func typed(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\x00", ""))
}

func (f *form) refuse(format string, args ...any) {
	f.err = cmp.Or(f.err, error(badRequest(fmt.Sprintf(format, args...))))
}

// Filtered reports whether any field has a value.
func (f *form) Filtered() bool {
	return slices.ContainsFunc(f.Fields, func(x field) bool { return x.Value != "" && x.Name != "sort" })
}

// Tucked returns the fields that a small screen folds away and that have a value, so that it can name them.
func (f *form) Tucked() []field {
	return slices.DeleteFunc(slices.Clone(f.Fields[1:]), func(x field) bool { return x.Value == "" })
}

// Mistake says why the form cannot be answered, or is empty.
func (f *form) Mistake() string {
	if f.err == nil {
		return ""
	}
	return f.err.Error()
}

// refuseField is refuse for a mistake in the field that was added last.
func (f *form) refuseField(format string, args ...any) {
	f.Fields[len(f.Fields)-1].Wrong = true
	f.refuse(format, args...)
}

func (f *form) text(x field) string {
	x.Value = typed(f.query.Get(x.Name))
	f.Fields = append(f.Fields, x)
	return x.Value
}

// menu offers some choices, and whatever else the URL has.
func (f *form) menu(name string, choices []string) string {
	value := strings.Trim(typed(strings.Join(f.query[name], ",")), ",")
	if value != "" && !slices.Contains(choices, value) {
		choices = append([]string{value}, choices...)
	}
	if len(choices) > 0 {
		f.Fields = append(f.Fields, field{Name: name, Label: name, Value: value, Choices: choices})
	}
	return value
}

// words is a menu that takes only its choices, one or several.
func (f *form) words(name string, allowed []string) []string {
	words := strings.FieldsFunc(f.menu(name, allowed), func(r rune) bool { return r == ',' })
	if slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(allowed, word) }) {
		f.refuseField("The filter %q takes one of: %s.", name, strings.Join(allowed, ", "))
	}
	return words
}

// yesNo returns nil if neither is chosen.
func (f *form) yesNo(name string) *bool {
	if words := f.words(name, []string{"yes", "no"}); len(words) == 1 {
		return new(words[0] == "yes")
	}
	return nil
}

func (f *form) number(name string, choices []string) int {
	n, err := strconv.ParseUint(cmp.Or(f.menu(name, choices), "0"), 10, 16)
	if err != nil {
		f.refuseField("A %s is a number.", name)
	}
	return int(n)
}

func (f *form) speedup(name, label, hint string) float64 {
	factor, err := strconv.ParseFloat(cmp.Or(f.text(field{Name: name, Label: label, Hint: hint}), "0"), 64)
	if err != nil || factor < 0 || math.IsNaN(factor) {
		f.refuseField("A speedup is a factor above 0, such as 1.2 for a gain or 0.8 for a loss.")
	}
	return factor
}

func (f *form) period() (since, until time.Time) {
	read := func(name, hint string, parse func(string, time.Time) (time.Time, error)) time.Time {
		text := f.text(field{Name: name, Label: name, Hint: hint})
		t, err := parse(text, time.Now())
		if err != nil && text != "" {
			f.refuseField("“%s” cannot be read as the date for %s: %v.", text, name, err)
		}
		return t
	}
	since, until = read("since", "2024-03 or 7d", period.Start), read("until", "2024-03-31", period.End)
	if !until.IsZero() && !since.Before(until) {
		f.refuseField("“Since” is later than “until”.")
	}
	return since, until
}

const perPage = 50

// offset returns how many rows come before the page that is asked for.
func (f *form) offset() int {
	n, err := strconv.Atoi(cmp.Or(f.query.Get("page"), "1"))
	if err != nil || n < 1 || n > 1e6 {
		f.refuse("A page is a number from 1.")
		return 0
	}
	return (n - 1) * perPage
}

type pager struct {
	Page           int
	Previous, Next string
}

func (f *form) pager(more bool) pager {
	at := func(n int) string {
		query := maps.Clone(f.query)
		maps.DeleteFunc(query, func(name string, _ []string) bool { return query.Get(name) == "" })
		query.Set("page", strconv.Itoa(n))
		return "?" + query.Encode()
	}
	p := pager{Page: f.offset()/perPage + 1}
	if p.Page > 1 {
		p.Previous = at(p.Page - 1)
	}
	if more {
		p.Next = at(p.Page + 1)
	}
	return p
}
