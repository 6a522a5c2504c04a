package notation

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// locate finds a setup's numbers in the mail.
func (r *resolver) locate(s *setup) {
	r.note(s.line, r.states("clients", s.clients))
	r.note(s.line, r.states("scale", s.scale))
	for _, d := range s.sides {
		for _, f := range d.figures {
			err := r.find(f)
			if err == nil {
				err = f.settleUnit()
			}
			r.note(s.line, err)
		}
	}
}

// states checks that a count is written somewhere. One is said in too many ways: "a single client", "serially".
func (r *resolver) states(what string, n int) error {
	if n > 1 && !r.counts()[n] {
		return fmt.Errorf("the mail does not have the number of %s=%d; leave it out", what, n)
	}
	return nil
}

var (
	digitsOrWord  = regexp.MustCompile(`\d+|[A-Za-z]+`)
	groupedDigits = regexp.MustCompile(`\d{1,3}(?:,\d{3})+`)
	spelled       = map[string]int{
		"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
		"eleven": 11, "twelve": 12, "fifteen": 15, "sixteen": 16, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60,
		"ninety": 90, "hundred": 100, "thousand": 1000,
	}
)

// countsIn returns the whole numbers that a mail has, in digits or as a word.
func countsIn(m parser.Mail) map[int]bool {
	all := map[int]bool{}
	for _, text := range append([]string{m.Subject, m.Body}, m.Attachments...) {
		text = text[:min(len(text), parser.LongestText)]
		for _, word := range slices.Concat(digitsOrWord.FindAllString(text, -1), groupedDigits.FindAllString(text, -1)) {
			n, ok := count(strings.ReplaceAll(word, ",", ""))
			if !ok {
				n = spelled[strings.ToLower(word)]
			}
			all[n] = true
		}
	}
	return all
}

// find gives a figure the number that it points to. No number is given twice, which would pass for a repeat.
func (r *resolver) find(f *figure) error {
	line, err := r.text.line(f.place)
	if err != nil {
		return err
	}
	all := r.text.numbers(line, f.written, f.side.setup.comma)
	switch {
	case len(all) == 0:
		return fmt.Errorf("line %s does not have the figure %q", f.place, label(f.written))
	case f.nth > len(all):
		return fmt.Errorf("line %s does not have %q %d times", f.place, label(f.written), f.nth)
	case f.nth > 0:
		all = all[f.nth-1 : f.nth]
	}
	free := slices.IndexFunc(all, func(n parser.Result) bool { return !r.taken[parser.Span{Part: n.Part, Start: n.Start}] })
	if free < 0 {
		return fmt.Errorf("%q of line %s is given already; a claim may name the sides of two setups", label(f.written), f.place)
	}
	f.found = all[free]
	for at := f.found.Start; at < f.found.End; at++ {
		r.taken[parser.Span{Part: f.found.Part, Start: at}] = true
	}
	r.figures = append(r.figures, f)
	return nil
}

// settleUnit gives a figure the unit that stands beside it, or else the one that the answer names.
func (f *figure) settleUnit() error {
	s, n := f.side.setup, &f.found
	if f.unitSeen = n.Kind == parser.Throughput || n.Kind == parser.Time; !f.unitSeen {
		n.Unit, n.Common, n.Kind = unitNamed(cmp.Or(f.unit, s.unit))
	}
	if n.Kind != "" && n.Kind != s.kind {
		return fmt.Errorf("%q of line %s is in %s, which is no %s", label(f.written), f.place, n.Unit, s.kind)
	}
	n.Kind = s.kind
	return nil
}

func unitNamed(name string) (unit string, common float64, kind parser.Kind) {
	all := parser.ParseFigures("1 " + micro.Replace(name))
	if len(all) != 1 || all[0].Kind != parser.Throughput && all[0].Kind != parser.Time {
		return name, 0, ""
	}
	if one := all[0]; one.Value != 1 { // under a heading of ktps, the value stays as it is written
		return name, one.Common * one.Value, one.Kind
	}
	return all[0].Unit, all[0].Common, all[0].Kind
}
