package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/parser/internal/model"
)

// labels are the right reading of one mail. docs/training.md has the format.
type labels struct {
	Inbox, Blob string // where the mail is, unless it stands beside its labels

	// Lines are the first and the last that were labelled, if not all were.
	Lines []int

	Results        []*labelledResult
	Optional       []float64        `json:"optional_values"`
	Claims         []*labelledClaim `json:"claims"`
	OptionalClaims []*labelledClaim `json:"optional_claims"`

	doubtful []model.Place // numbers that may be taken or left
	unread   []model.Place // text that was not labelled
	unsure   []model.Place // numbers of which some are results, and the labels do not say which
}

type labelledResult struct {
	Value                      float64
	Line, Column               int
	Text                       string
	Kind, Variant, Role, Setup string
	Clients, Scale             int
	Quoted                     *bool

	at *model.Place
}

type labelledClaim struct {
	Anchor               string
	Line, Column, Length int // the last two may stand for the anchor
	Verdicts             []string
	Setups               []string

	at []model.Place // with no Line, it may stand in several places
}

func overlaps(a, b model.Place) bool { return a.Part == b.Part && a.Start < b.End && b.Start < a.End }

func within(all []model.Place, at model.Place) bool {
	return slices.ContainsFunc(all, func(p model.Place) bool { return overlaps(p, at) })
}

func same(a, b float64) bool { return math.Abs(a-b) <= 1e-11*math.Abs(a) }

// resultAt returns the labelled result at a place, or nil.
func (l *labels) resultAt(at model.Place) *labelledResult {
	for _, r := range l.Results {
		if r.at != nil && overlaps(*r.at, at) {
			return r
		}
	}
	return nil
}

// place finds where each label stands in the text that the parser reads. Labels count the lines of the file.
func (p *post) place(file string) error {
	lines, starts := strings.Split(file, "\n"), lineStarts(file, p.mail.Body)
	for _, r := range p.Results {
		if r.Line > len(lines) || r.Line > 0 && r.Column < 1 {
			return fmt.Errorf("the result %v is at no place in the mail", r.Value)
		}
		if r.Line == 0 || starts[r.Line-1] < 0 {
			continue
		}
		line := []rune(lines[r.Line-1])
		from := starts[r.Line-1] + len(string(line[:min(len(line), r.Column-1)]))
		r.at = &model.Place{Start: from, End: from + max(1, len(r.Text))}
	}
	p.placeByValue()
	p.inferSetups()
	if len(p.Lines) == 2 && p.Lines[0] >= 1 && p.Lines[1] < len(lines) {
		p.unread = []model.Place{{End: starts[p.Lines[0]-1]}, {Start: starts[p.Lines[1]], End: len(p.mail.Body)}}
	}
	for _, c := range slices.Concat(p.Claims, p.OptionalClaims) {
		if c.Line > len(lines) || c.Length > 0 && (c.Line < 1 || c.Column < 1 || c.Column+c.Length > 1+len([]rune(lines[c.Line-1]))) {
			return fmt.Errorf("a claim on line %d is at no place in the mail", c.Line)
		} else if c.Length > 0 {
			c.Anchor = string([]rune(lines[c.Line-1])[c.Column-1:][:c.Length])
		}
		words := strings.Fields(regexp.QuoteMeta(c.Anchor))
		anchor := regexp.MustCompile(strings.Join(words, `[\s>]+`))
		for part, text := range p.parts() {
			for _, found := range anchor.FindAllStringIndex(text, -1) {
				if c.Line == 0 || starts[c.Line-1] < 0 || part == 0 && starts[c.Line-1] <= found[0] && found[0] <= starts[c.Line-1]+len(lines[c.Line-1]) {
					c.at = append(c.at, model.Place{Part: part, Start: found[0], End: found[1]})
				}
			}
		}
	}
	return nil
}

// inferSetups gives a checkable claim that names no setups the only one that compares anything. One with no amount gets
// all, if they compare the same variants.
func (l *labels) inferSetups() {
	sides, rivals := map[string][]string{}, map[string]bool{}
	for _, r := range l.Results {
		sides[r.Setup] = slices.Compact(slices.Sorted(slices.Values(append(sides[r.Setup], r.Variant))))
	}
	maps.DeleteFunc(sides, func(_ string, variants []string) bool { return len(variants) < 2 })
	for _, variants := range sides {
		rivals[strings.Join(variants, "|")] = true
	}
	for _, c := range l.Claims {
		ofAll := len(sides) == 1 || len(rivals) == 1 && !strings.ContainsAny(c.Anchor, "0123456789")
		if len(c.Setups) == 0 && ofAll && !slices.Contains(c.Verdicts, "unverifiable") {
			c.Setups = slices.Sorted(maps.Keys(sides))
		}
	}
}

func (p *post) parts() []string { return append([]string{p.mail.Body}, p.mail.Attachments...) }

// lineStarts returns where each line of a file starts in its decoded body, or -1.
func lineStarts(file, body string) (starts []int) {
	inBody, at := map[string][]int{}, 0
	for line := range strings.SplitSeq(body, "\n") {
		key := strings.TrimSpace(line)
		inBody[key], at = append(inBody[key], at), at+len(line)+1
	}
	for line := range strings.SplitSeq(file, "\n") {
		key := strings.TrimSpace(line)
		if len(inBody[key]) == 0 {
			starts = append(starts, -1)
			continue
		}
		starts, inBody[key] = append(starts, inBody[key][0]), inBody[key][1:]
	}
	return starts
}

// placeByValue places the labels that give only a value, where the mail has that just as often.
func (p *post) placeByValue() {
	type figure struct {
		model.Place
		value  float64
		quoted bool
		united bool
	}
	var figures []figure
	for part, text := range p.parts() {
		at := 0
		for line := range strings.Lines(text) {
			for _, f := range parser.ParseFigures(strings.TrimRight(line, "\r\n")) {
				figures = append(figures, figure{model.Place{Part: part, Start: at + f.Start, End: at + f.End}, math.Abs(f.Value), line[0] == '>', f.Kind != ""})
			}
			at += len(line)
		}
	}
	for _, first := range p.Results {
		if first.at != nil {
			continue
		}
		alike := slices.DeleteFunc(slices.Clone(p.Results), func(r *labelledResult) bool { return r.at != nil || !same(r.Value, first.Value) })
		found := slices.DeleteFunc(slices.Clone(figures), func(f figure) bool {
			return !same(f.value, first.Value) && !same(f.value*1000, first.Value) || p.resultAt(f.Place) != nil
		})
		if united := slices.DeleteFunc(slices.Clone(found), func(f figure) bool { return !f.united }); len(united) == len(alike) {
			found = united
		}
		slices.SortStableFunc(alike, func(a, b *labelledResult) int {
			return byQuoting(a.Quoted != nil && *a.Quoted, b.Quoted != nil && *b.Quoted)
		})
		slices.SortStableFunc(found, func(a, b figure) int { return byQuoting(a.quoted, b.quoted) })
		for i, f := range found {
			if len(found) == len(alike) {
				alike[i].at = &f.Place
			} else {
				p.unsure = append(p.unsure, f.Place)
			}
		}
	}
	for _, f := range figures {
		if slices.ContainsFunc(p.Optional, func(v float64) bool { return same(v, f.value) }) {
			p.doubtful = append(p.doubtful, f.Place)
		}
	}
}

func byQuoting(a, b bool) int { return cmp.Compare(yes(a), yes(b)) }

func yes(is bool) int {
	if is {
		return 1
	}
	return 0
}

func (l *labels) isUnread(at model.Place) bool { return within(l.unread, at) }
