package main

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/outline"
	"github.com/hearsay/hearsay/parser/internal/result"
	"github.com/hearsay/hearsay/verify"
)

// measures are those of docs/figures.md. Each is a mean over mails.
var measures = []string{"ceiling", "results found", "results right", "context", "pairs found", "pairs right", "claims found", "claims right", "verdicts", "links"}

// A marking is how one mail's reading fares against its labels.
type marking struct {
	*post
	read    *parser.Report
	checked *verify.Report
	marks   map[string][2]float64 // right, of all
}

func (m *marking) mark(measure string, right bool, format string, args ...any) {
	if m.count(measure, right); !right && *misses {
		fmt.Printf("%s %s: %s: %s\n", m.source, m.name, measure, fmt.Sprintf(format, args...))
	}
}

func markOf(p *post, read *parser.Report) *marking {
	m := &marking{p, read, verify.Check(read), map[string][2]float64{}}
	if p.planted != nil {
		m.markPlanted()
	} else if p.unread == nil {
		m.markResults()
		m.markPairs()
		m.markClaims()
	}
	return m
}

// total returns a measure as a mean over mails, and as counts.
func total(marks []*marking, measure string) (mean, right, all float64) {
	mails := 0.0
	for _, m := range marks {
		if t := m.marks[measure]; t[1] > 0 {
			mean, right, all, mails = mean+t[0]/t[1], right+t[0], all+t[1], mails+1
		}
	}
	return mean / max(1, mails), right, all
}

// report prints the cross-validated scores of each source.
func report(posts []*post) {
	var sources []string
	bySource := map[string][]*marking{}
	outOfFold(withPlanted(posts), func(*post, *model.Weights) {}, func(p *post, read *parser.Report) {
		if bySource[p.source] == nil {
			sources = append(sources, p.source)
		}
		bySource[p.source] = append(bySource[p.source], markOf(p, read))
	})
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "cross-validated\t"+strings.Join(sources, "\t"))
	for _, measure := range slices.Concat(measures, counted) {
		fmt.Fprint(table, measure)
		for _, source := range sources {
			if mean, right, all := total(bySource[source], measure); slices.Contains(counted, measure) {
				fmt.Fprintf(table, "\t%.0f of %.0f", right, all)
			} else {
				fmt.Fprintf(table, "\t%.3f", mean)
			}
		}
		fmt.Fprintln(table)
	}
	table.Flush()
}

// counted are the measures that are given as counts.
var counted = []string{"results sure", "sure results right", "accusations right", "true claims not figures_differ",
	"planted accused", "planted accused or figures_differ", "planted not supported"}

func isSpeed(r parser.Result) bool { return r.Kind == parser.Throughput || r.Kind == parser.Time }

func (m *marking) isOptional(v float64) bool {
	return slices.ContainsFunc(m.Optional, func(o float64) bool { return same(o, v) })
}

func (m *marking) lineAt(s model.Place) string {
	text := m.parts()[s.Part]
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:s.Start], '\n')+1:], "\n")
	return strings.Join(strings.Fields(line[:min(len(line), 160)]), " ")
}

func (m *marking) markResults() {
	const sure = 0.9
	unused := slices.DeleteFunc(slices.Clone(m.read.Results), func(r parser.Result) bool { return !isSpeed(r) })
	pending := m.Results
	judge := func(r parser.Result, right bool) {
		m.mark("results right", right, "%v (%.2f) in %s", r.Value, r.Confidence, m.lineAt(model.Place(r.Span)))
		if m.count("results sure", r.Confidence >= sure); r.Confidence >= sure {
			m.count("sure results right", right)
		}
	}
	for _, exact := range []bool{true, false} { // a value may recur, so those with the right context go first
		pending = slices.DeleteFunc(slices.Clone(pending), func(l *labelledResult) bool {
			at := slices.IndexFunc(unused, func(r parser.Result) bool { return same(r.Value, l.Value) && (!exact || l.hasContextOf(r)) })
			if at >= 0 {
				r := unused[at]
				judge(r, true)
				m.mark("results found", true, "")
				m.mark("context", exact, "%s c=%d s=%d, read as %s c=%d s=%d in %s", l.Kind, l.Clients, l.Scale, r.Kind, r.Clients, r.Scale, m.lineAt(model.Place(r.Span)))
				unused = slices.Delete(unused, at, at+1)
			}
			return at >= 0
		})
	}
	for _, l := range pending {
		m.mark("results found", false, "%v in %s", l.Value, m.lineOf(l))
	}
	for _, r := range unused {
		if !m.isOptional(r.Value) {
			judge(r, false)
		}
	}
	candidates := candidatesIn(m.mail)
	for _, l := range m.Results {
		m.mark("ceiling", slices.ContainsFunc(candidates, func(v float64) bool { return same(v, l.Value) }), "%v in %s", l.Value, m.lineOf(l))
	}
}

// candidatesIn returns the values that the weights are asked about at all.
func candidatesIn(m parser.Mail) (values []float64) {
	texts := append([]string{m.Body}, m.Attachments...)
	if !outline.MayHold(m.Subject, texts...) {
		return nil
	}
	sifted := result.Sift(layout.Read(outline.Read(m.Subject, texts...)), model.InUse)
	for _, r := range slices.Concat(sifted.Results, sifted.Dropped) {
		values = append(values, r.Value)
	}
	return values
}

func (m *marking) count(measure string, right bool) {
	m.marks[measure] = [2]float64{m.marks[measure][0] + float64(yes(right)), m.marks[measure][1] + 1}
}

func (m *marking) lineOf(l *labelledResult) string {
	if l.at == nil {
		return "some line"
	}
	return m.lineAt(*l.at)
}

func (l *labelledResult) hasContextOf(r parser.Result) bool {
	counts := (l.Clients == 0 || l.Clients == r.Clients) && (l.Scale == 0 || l.Scale == r.Scale)
	return counts && l.Kind == string(r.Kind) && (l.Quoted == nil || *l.Quoted == r.Quoted)
}

func (m *marking) valuesOf(ids []int) (values []float64) {
	for _, id := range ids {
		values = append(values, m.read.Results[id-1].Value)
	}
	return values
}

func pairKey(base, other []float64) string {
	return fmt.Sprintf("%.10g to %.10g", slices.Sorted(slices.Values(base)), slices.Sorted(slices.Values(other)))
}

func (m *marking) markPairs() {
	type side struct{ setup, variant, role string }
	sides, required, allowed, made := map[side][]float64{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, r := range m.Results {
		s := side{r.Setup, r.Variant, r.Role}
		sides[s] = append(sides[s], r.Value)
	}
	for a, base := range sides {
		for b, other := range sides {
			if key := pairKey(base, other); a != b && a.setup == b.setup && b.role != "baseline" {
				if allowed[key] = true; a.role == "baseline" && b.role == "candidate" {
					required[key] = true
				}
			}
		}
	}
	onlyOptional := func(v float64) bool {
		return m.isOptional(v) && !slices.ContainsFunc(m.Results, func(r *labelledResult) bool { return same(r.Value, v) })
	}
	for _, c := range m.checked.Comparisons {
		base, other := m.valuesOf(c.Baseline.Results), m.valuesOf(c.Candidate.Results)
		key := pairKey(base, other)
		if made[key] = true; isSpeed(m.read.Results[c.Baseline.Results[0]-1]) && !slices.ContainsFunc(slices.Concat(base, other), onlyOptional) {
			m.mark("pairs right", allowed[key], "%s (%.2f)", key, c.Confidence)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(required)) {
		m.mark("pairs found", made[key], "%s", key)
	}
}

var quoteMarks = regexp.MustCompile(`(^|\s)[>\s]*`)

func (l *labelledClaim) isIn(c parser.Claim) bool {
	flat := func(text string) string { return strings.TrimSpace(quoteMarks.ReplaceAllString(text, " ")) }
	return strings.Contains(flat(c.Text), flat(l.Anchor))
}

func accuses(verdict string) bool { return verdict != "supported" && verdict != "unverifiable" }

func (m *marking) markClaims() {
	for _, l := range m.Claims {
		found, right, differs, reasons := false, false, false, ""
		for i, c := range m.read.Claims {
			if j := m.checked.Judgements[i]; l.isIn(c) {
				found, right, differs = true, right || slices.Contains(l.Verdicts, string(j.Verdict)), differs || j.Cause == "figures_differ"
				reasons += " | " + string(j.Verdict) + ": " + j.Reason
			}
		}
		if m.mark("claims found", found, "%q %v", l.Anchor, l.Verdicts); !slices.Contains(l.Verdicts, "unverifiable") {
			m.mark("verdicts", right, "%q %v%s", l.Anchor, l.Verdicts, reasons)
		}
		if slices.Equal(l.Verdicts, []string{"supported"}) {
			m.mark("true claims not figures_differ", right || !differs, "%q%s", l.Anchor, reasons)
		}
	}
	for i, c := range m.read.Claims {
		var allowed, setups []string
		for _, l := range slices.Concat(m.Claims, m.OptionalClaims) {
			if l.isIn(c) {
				allowed, setups = append(allowed, l.Verdicts...), append(setups, l.Setups...)
			}
		}
		j := m.checked.Judgements[i]
		baseless := j.Verdict == verify.Supported && !slices.ContainsFunc(allowed, func(v string) bool { return v != "unverifiable" })
		m.mark("claims right", len(allowed) > 0 && !baseless, "%s %q in %q", j.Verdict, c.Phrase, c.Text)
		if accuses(string(j.Verdict)) {
			m.mark("accusations right", slices.ContainsFunc(allowed, accuses), "%q (%.2f, linked %.2f): %s", c.Text, c.Confidence, c.Linking, j.Reason)
		}
		if len(setups) > 0 && len(j.Comparisons) > 0 && j.Verdict != verify.Unverifiable {
			m.mark("links", slices.ContainsFunc(j.Comparisons, func(at int) bool { return m.isAmong(m.checked.Comparisons[at], setups) }), "%q: %s", c.Text, j.Reason)
		}
	}
}

func (m *marking) isAmong(c verify.Comparison, setups []string) bool {
	return !slices.ContainsFunc(m.valuesOf(slices.Concat(c.Baseline.Results, c.Candidate.Results)), func(v float64) bool {
		return !m.isOptional(v) && !slices.ContainsFunc(m.Results, func(r *labelledResult) bool { return same(r.Value, v) && slices.Contains(setups, r.Setup) })
	})
}
