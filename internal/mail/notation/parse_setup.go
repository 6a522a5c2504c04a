package notation

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/parser"
)

// A setup is figures that may be compared with each other.
type setup struct {
	line, number        int
	kind                parser.Kind
	label, metric, unit string
	clients, scale      int
	guessed             bool // its roles rest on the order of the figures
	comma               bool // its numbers have a decimal comma
	sides               []*side
}

// A side is one variant's repeats.
type side struct {
	setup   *setup
	role    parser.Role
	name    string
	voice   string // "quoted" or "own" where the quote marks mislead
	figures []*figure
}

// A figure is a pointer to a number, and then what stands there.
type figure struct {
	side    *side
	place   Place
	written string
	nth     int // among the like numbers on its line; 0 for the next free one
	unit    string

	found    parser.Result // its number, span and unit
	unitSeen bool          // the unit stands beside the number
	id       int
	disputed bool // the parser reads the opposite role or kind there
}

var (
	kinds = map[string]parser.Kind{"throughput": parser.Throughput, "time": parser.Time}
	roles = map[string]parser.Role{"base": parser.Baseline, "cand": parser.Candidate, "side": ""}
)

// count reads a whole number above 0.
func count(word string) (int, bool) {
	n, err := strconv.ParseInt(word, 10, 32)
	return int(n), err == nil && n > 0
}

func parseSetup(w words) (*setup, error) {
	s := &setup{kind: kinds[w.peek()]}
	if word := w.next(); s.kind == "" {
		return nil, expected("throughput or time", word)
	}
	voice := ""
	for len(w) > 0 && w.peek() != "|" {
		if text, ok := w.quoted(); ok {
			s.label = label(text)
		} else if isVoice(w.peek()) {
			voice = w.next()
		} else if err := s.set(w.next()); err != nil {
			return nil, err
		}
	}
	for w.take("|") {
		if err := s.addSide(&w, voice); err != nil {
			return nil, err
		}
	}
	if len(s.sides) == 0 {
		return nil, errors.New("a setup needs a side, after |")
	}
	if len(s.sides) > 1 && s.named("") != nil {
		return nil, errors.New("each side needs a name, where there are several")
	}
	return s, nil
}

func isVoice(word string) bool { return word == "quoted" || word == "own" }

func (s *setup) set(option string) error {
	key, value, _ := strings.Cut(option, "=")
	ok := true
	switch value = label(unquote(value)); key {
	case "unit":
		s.unit = value
	case "metric":
		s.metric = value
	case "clients":
		s.clients, ok = count(value)
	case "scale":
		s.scale, ok = count(value)
	case "guessed":
		s.guessed = true
	case "comma":
		s.comma = true
	default:
		return expected(`a "label", unit=, metric=, clients=, scale=, quoted, own, guessed, comma or |`, option)
	}
	if !ok {
		return expected("a whole number after "+key+"=", value)
	}
	return nil
}

func (s *setup) addSide(w *words, voice string) error {
	role, ok := roles[w.peek()]
	if word := w.next(); !ok {
		return expected("base, cand or side", word)
	}
	name, _ := w.quoted()
	d := &side{setup: s, role: role, name: label(name), voice: voice}
	for len(*w) > 0 && w.peek() != "|" {
		if isVoice(w.peek()) {
			d.voice = w.next()
			continue
		}
		f, err := parseFigure(w.next())
		if err != nil {
			return err
		}
		f.side, d.figures = d, append(d.figures, f)
	}
	switch {
	case len(d.figures) == 0:
		return fmt.Errorf("the side %q has no figures", d.name)
	case s.named(d.name) != nil:
		return fmt.Errorf("two sides are named %q; repeats go in one side", d.name)
	case len(s.sides) == mostSides:
		return fmt.Errorf("a setup may have %d sides", mostSides)
	}
	s.sides = append(s.sides, d)
	return nil
}

func (s *setup) named(name string) *side {
	for _, d := range s.sides {
		if d.name == name {
			return d
		}
	}
	return nil
}

var figureSyntax = regexp.MustCompile(`^([^:]+):([^#@]{1,60})(?:#([1-9]\d{0,3}))?(?:@(.+))?$`)

func parseFigure(word string) (*figure, error) {
	if m := figureSyntax.FindStringSubmatch(unquote(word)); m != nil {
		if place, ok := parsePlace(m[1]); ok {
			nth, _ := strconv.Atoi(m[3]) // none is 0
			return &figure{place: place, written: strings.TrimLeft(m[2], "~<> "), nth: nth, unit: label(m[4])}, nil
		}
	}
	return nil, expected("a figure such as 12:4.51", word)
}
