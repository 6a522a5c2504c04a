package post

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	titleLine = regexp.MustCompile(`^(.+?)(?: at scale (\d{1,9}))?, ([\w ]+)$`)
	rowLine   = regexp.MustCompile(`^(\d{1,9}) +(\d+(?:\.\d+)?) +(\d+(?:\.\d+)?) +[-+][\d.]+% +(?:none yet|([-+][\d.]+)% to ([-+][\d.]+)%) +(\d{1,9})$`)
)

// Find returns the posts in some lines, which have no quote marks.
func Find(lines []string) (posts []*Post) {
	r := reader{lines: lines}
	for r.at < len(lines) {
		if p := r.post(); p != nil {
			posts = append(posts, p)
		} else {
			r.at++
		}
	}
	return posts
}

type reader struct {
	lines  []string
	at     int
	margin int
}

// line returns line i without its indent, and that indent from the post's margin.
func (r *reader) line(i int) (text string, indent int) {
	if i >= len(r.lines) {
		return "", 0
	}
	text = strings.TrimLeft(r.lines[i], " ")
	return strings.TrimSpace(text), len(r.lines[i]) - len(text) - r.margin
}

// next returns the first line from here on that is not blank.
func (r *reader) next() int {
	i := r.at
	for i < len(r.lines) && strings.TrimSpace(r.lines[i]) == "" {
		i++
	}
	return i
}

func (r *reader) post() *Post {
	first := r.at
	t, ok := r.table(first)
	if !ok {
		return nil
	}
	p := &Post{First: first, Headline: r.headline(first)}
	r.margin = len(r.lines[first]) - len(strings.TrimLeft(r.lines[first], " "))
	for ; ok; t, ok = r.table(r.next()) {
		p.Tables = append(p.Tables, t)
	}
	for f, ok := r.fact(r.next()); ok; f, ok = r.fact(r.next()) {
		p.Facts = append(p.Facts, f)
	}
	p.Last = r.at - 1
	return p
}

var outcome = regexp.MustCompile(`^(It (reproduces|does not reproduce|goes the other way)|The change is real|Inconclusive|Not on this machine|Control|Calibration)[.,:]`)

func (r *reader) headline(first int) int {
	const longestLead = 7
	for i := first - 1; i >= max(0, first-longestLead); i-- {
		if text, _ := r.line(i); outcome.MatchString(text) {
			return i
		}
	}
	return -1
}

func (r *reader) table(i int) (t Table, ok bool) {
	if i+2 >= len(r.lines) || !strings.Contains(r.lines[i+1], Sign) || strings.Join(strings.Fields(r.lines[i+1]), " ") != strings.Join(heads, " ") {
		return t, false
	}
	title := titleLine.FindStringSubmatch(strings.TrimSpace(r.lines[i]))
	for metric, measure := range Measures {
		if title != nil && title[3] == measure {
			t = Table{Workload: title[1], Scale: int(number(title[2])), Metric: metric, Head: i + 1}
		}
	}
	for i += 2; t.Metric != ""; i++ {
		text, _ := r.line(i)
		m := rowLine.FindStringSubmatch(text)
		if m == nil || number(m[2]) == 0 || number(m[3]) == 0 {
			break
		}
		row := Row{Clients: int(number(m[1])), Baseline: number(m[2]), Candidate: number(m[3]), Runs: int(number(m[6]))}
		if m[4] != "" {
			row.Low, row.High = bound(m[4]), bound(m[5])
		}
		t.Rows, r.at = append(t.Rows, row), i+1
	}
	return t, len(t.Rows) > 0
}

// bound returns the ratio for an end of an interval. One that is rounded to 0.0% stays on the side of 1 that its sign shows.
func bound(percent string) float64 {
	const least = 1e-9
	change := number(percent)
	return max(least, 1+math.Copysign(max(least, math.Abs(change)/100), change))
}

// number returns 0 for what is none, or too large.
func number(text string) float64 {
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		return n
	}
	return 0
}

func (r *reader) fact(i int) (f Fact, ok bool) {
	text, indent := r.line(i)
	name, item, _ := strings.Cut(text, "  ")
	if f.Name = Name(name); indent != 0 || item == "" || !slices.Contains(names, f.Name) {
		return f, false
	}
	f.Items, r.at = []string{strings.TrimSpace(item)}, i+1
	if f.Name.hasText() {
		f.Text = r.text()
		return f, true
	}
	for ; ; r.at++ {
		last := &f.Items[len(f.Items)-1]
		switch text, indent := r.line(r.at); {
		case text == "" || indent < itemAt:
			return f, true
		case indent < carryAt:
			f.Items = append(f.Items, text)
		case len(*last) > longestItem:
		case strings.HasSuffix(*last, `\`):
			*last = strings.TrimSuffix(*last, `\`) + text
		default:
			*last += " " + text
		}
	}
}

// longestItem bounds the work of joining an item's lines.
const longestItem = 8 << 10

func (r *reader) text() string {
	var b strings.Builder
	for i := r.next(); ; i = r.next() {
		if text, indent := r.line(i); text == "" || indent < textAt {
			return b.String()
		}
		b.WriteString(strings.Repeat("\n", i-r.at) + r.lines[i][r.margin+textAt:] + "\n")
		r.at = i + 1
	}
}
