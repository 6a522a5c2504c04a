package transcript

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/list"
	"github.com/hearsay/hearsay/replay/internal/prose"
	"github.com/hearsay/hearsay/replay/internal/script"
)

// A transcript is the SQL that the writer of some figures shows, to find out which of it they are the times of.
type transcript struct {
	*Reader
	all []step

	// These keep the answers of candidates and of under.
	found   map[[2]int][]timing
	printed map[parser.Span]timing
}

// A timing is the steps from..to of a transcript, which one figure is the time of.
type timing struct {
	from, to int
	direct   bool // the figure is printed right under it
}

func (t timing) found() bool { return t.to > t.from }

var randomVariable = pattern.MustCompile(`\\setrandom|\\set \w+ +random`)

// transcript takes the SQL that is set apart in the voice of a result. Without any, it takes the quoted SQL, or else that in sentences.
func (k *Reader) transcript(r *parser.Result) transcript {
	passages := list.Only(k.passages(k.Mail.Message), func(p *passage) bool { return !randomVariable.MatchString(p.Text) })
	for i, fits := range []func(*passage) bool{
		func(p *passage) bool { return !p.Inline && p.Quoted == r.Quoted },
		func(p *passage) bool { return !p.Inline },
		func(p *passage) bool { return !p.Inline || p.Quoted == r.Quoted && saysTimed.MatchString(p.lead()) },
	} {
		if k.transcripts[way{r.Quoted, i}].found == nil {
			k.transcripts[way{r.Quoted, i}] = transcript{k, k.steps(list.Only(passages, fits)), map[[2]int][]timing{}, map[parser.Span]timing{}}
		}
		if t := k.transcripts[way{r.Quoted, i}]; t.under(r).found() || len(t.candidates(0, len(t.all))) > 0 {
			return t
		}
	}
	return k.transcripts[way{r.Quoted, 1}]
}

// A way is one of the ways to take a transcript, for one voice.
type way struct {
	quoted bool
	n      int
}

// figures returns the mail's main results, or as many of them as a session could have.
func (k *Reader) figures() (all []*parser.Result) {
	const most = 100
	for i := 0; i < len(k.Mail.Parsed.Results) && len(all) < most; i++ {
		if r := &k.Mail.Parsed.Results[i]; r.Headline {
			all = append(all, r)
		}
	}
	return all
}

// above returns how many steps come before a result.
func (t transcript) above(r *parser.Result) int {
	return 1 + list.LastIndex(t.all, func(s step) bool { return s.in.before(r.Span) })
}

var (
	// A heading, a sentence or a shell command parts a figure from the statement above it. Rows and plans do not.
	parting = pattern.MustCompile(`(?m)^[>\s]*(?:[A-Za-z][\w +-]*:\s*$|\[[\w +-]+\]\s*$|(?:[A-Za-z',]+ ){5}|\S*[$] \S)`)
	inPlan  = pattern.MustCompile(`(?m)^.*(?:\w=\d|->|Key: |Cond: |Filter: |Method: |NOTICE: |INFO: |DETAIL: |LOG: |WARNING: ).*$|^[>\s]*(?:Planning|JIT):\s*$`)
	// ownLine is what may stand before a figure on its line, if the line is a timer's or a remark on the statement.
	ownLine = pattern.MustCompile(`(?i)^[>\s|=~(-]*(?:(?:execution |planning |total )?(?:time|runtime)|real|elapsed|took|takes)?[\s:~]*(?:\d+m)?$`)
)

// under returns the statement that a figure is printed under, if it is.
func (t transcript) under(r *parser.Result) timing {
	if _, asked := t.printed[r.Span]; !asked {
		t.printed[r.Span] = t.lookAbove(r)
	}
	return t.printed[r.Span]
}

func (t transcript) lookAbove(r *parser.Result) timing {
	to := t.above(r)
	if to == 0 || t.all[to-1].in.attached || t.all[to-1].in.Part != r.Part {
		return timing{}
	}
	p := t.all[to-1].in
	const longestAnswer = 64 << 10
	between := p.text()[min(p.End, r.Start):r.Start]
	if len(between) > longestAnswer {
		return timing{}
	}
	line := strings.LastIndexByte(between, '\n') + 1
	if !ownLine.MatchString(between[line:]) {
		return timing{}
	}
	for text := range strings.Lines(between[:line]) {
		if parting.MatchString(text) && !inPlan.MatchString(text) {
			return timing{}
		}
	}
	for to > 1 && t.all[to-1].IsMeta() && t.all[to-1].absent == "" && t.all[to-2].in == p { // \g, \watch
		to--
	}
	from := to - 1
	if r.Tool == "time" || t.all[from].Kind() == script.Control { // the shell times all that psql was given
		from = t.startOfBatch(from, r.Tool == "time")
	}
	if t.all[to-1].Kind() == script.Setting {
		return timing{}
	}
	return timing{from, to, true}
}

// startOfBatch returns the first step that is measured along with the i-th: of its passage, or else from its BEGIN.
func (t transcript) startOfBatch(i int, whole bool) int {
	first := i
	for first > 0 && t.all[first-1].in == t.all[i].in && (whole || t.all[first].Verb() != "begin") {
		first--
	}
	for first < i && (t.all[first].Kind() == script.Setting || script.Displays(t.all[first].Command)) {
		first++
	}
	return first
}

var (
	saysTimed = pattern.MustCompile(`(?i)\b(tim(e|ed|ing)|measur\w+|benchmark\w*|(test|the|this|following) (query|statement)|query|ran|run|running)\b`)
	saysAside = pattern.MustCompile(`(?i)\b(check(s|ed|ing)?|verif\w+|confirm\w*|for example|e\.g|such as|something like|would|between (runs|attempts)|clean\w* ?up|reset\w*)\b`)
	saysSetup = pattern.MustCompile(`(?i)\b(set ?up|prepar\w+|schema|populat\w+|initiali[sz]\w+|data ?set|test data)\b`)
)

// candidates returns the statements among some steps that the mail may have timed, one for each text.
func (t transcript) candidates(from, to int) []timing {
	if known, asked := t.found[[2]int{from, to}]; asked {
		return known
	}
	var queries, announced []timing
	for i := from; i < to; i++ {
		s := t.all[i]
		first := t.startOfBatch(i, true)
		alone := first == i && s.last || i > 0 && t.all[i-1].Name == "timing" && s.last
		generates := i+1 < len(t.all) && (t.all[i+1].Name == "gexec" || t.all[i+1].Name == "gset")
		lead := s.in.lead()
		switch kind := s.Kind(); {
		case kind == script.Meta || kind == script.Setting || kind == script.Look || kind == script.Drop || generates || t.isTimedElsewhere(i):
		case kind == script.Control:
			if begin := t.startOfBatch(i, false); s.last && begin < i && t.all[begin].Verb() == "begin" && saysTimed.MatchString(lead) {
				queries = slices.DeleteFunc(queries, func(q timing) bool { return q.from >= begin })
				announced = append(announced, timing{from: begin, to: i + 1})
			}
		case saysAside.MatchString(lead) && first == i && !saysTimed.MatchString(lead):
		case alone && t.announces(lead, s):
			announced = append(announced, timing{from: i, to: i + 1})
		case kind == script.Query && (!s.HasEffect() || s.last), s.Verb() == "do" && alone && len(s.Tables()) == 0:
			queries = append(queries, timing{from: i, to: i + 1})
		}
	}
	if len(announced) == 0 || slices.ContainsFunc(announced, func(a timing) bool { return t.all[a.from].Kind() == script.Query }) {
		// Beside a query that is called one, a bare query is another candidate.
		announced = append(announced, list.Only(queries, func(q timing) bool { return len(announced) == 0 || t.all[q.from].in.lead() != "" })...)
	}
	var distinct []timing
	for _, c := range announced {
		const enough = 50 // to pick one by its name
		if distinct = append(slices.DeleteFunc(distinct, func(d timing) bool { return t.key(d) == t.key(c) }), c); len(distinct) > enough {
			break
		}
	}
	t.found[[2]int{from, to}] = distinct
	return distinct
}

// isTimedElsewhere reports whether a step loads data and has its own time under it, as all have after \timing.
func (t transcript) isTimedElsewhere(i int) bool {
	s := t.all[i]
	after := s.in.text()[s.in.End:]
	return s.Kind() != script.Query && s.last && !s.in.attached && timedAtOnce.MatchString(after[:min(len(after), 80)]) && len(t.all) > i+1
}

var timedAtOnce = pattern.MustCompile(`^\s*[A-Z][A-Z \d]+\s+Time: `)

// announces reports whether a statement that stands by itself is given as the one that was timed.
func (t transcript) announces(lead string, s step) bool {
	sort, _ := s.Object()
	switch {
	case saysSetup.MatchString(lead) && !strings.Contains(strings.ToLower(lead), "time"):
		return false
	case s.Kind() == script.Define && sort != "index" && s.Verb() != "alter" || s.Verb() == "analyze":
		return strictlyTimed.MatchString(lead)
	case saysTimed.MatchString(lead) || s.in.attached && !setupName.MatchString(s.in.File) && s.Kind() == script.Query:
		return true
	}
	// The subject or the claim may name what the statement does: "Speed up VACUUM".
	return s.Kind() != script.Query && s.Verb() != "do" && s.Verb() != "insert" && s.Kind() != script.Define &&
		strings.Contains(t.Own.Subject+" "+t.Claim, strings.ToUpper(s.Verb()))
}

var strictlyTimed = pattern.MustCompile(`(?i)\b(timed?|timing|measured?)\b`)

func (t transcript) key(m timing) string { return keyOf(t.all[m.from:m.to]) }

// since returns the first step after the last figure that has any step between it and a result.
func (t transcript) since(r *parser.Result) int {
	from, to := 0, t.above(r)
	for _, other := range t.figures() {
		if n := t.above(other); from < n && n < to && len(t.candidates(from, n)) > 0 {
			from = max(from, n)
		}
	}
	return from
}

// timed returns the statement that a result is the time of. Failing that, it returns those that could be.
func (t transcript) timed(r *parser.Result) (timing, []timing) {
	if m := t.under(r); m.found() {
		return m, nil
	}
	to := t.above(r)
	all := t.candidates(t.since(r), to)
	if len(all) == 0 {
		all = t.candidates(0, to)
	}
	if len(all) == 0 {
		all = t.candidates(to, len(t.all))
	}
	if len(all) == 1 && len(t.claimedInstead(all[0])) > 0 {
		all = t.claimedInstead(all[0])
	}
	for _, name := range []string{r.Label, r.Variant} {
		if named := list.Only(all, func(m timing) bool { return prose.Names(t.all[m.from].in.lead(), name) }); len(all) > 1 && len(named) == 1 {
			return named[0], nil
		}
	}
	if len(all) != 1 || t.isByAnotherProgram(all[0], r) {
		return timing{}, all
	}
	return all[0], nil
}

var (
	otherProgram = pattern.MustCompile(`(?i)\b(pg_dump|pg_dumpall|pg_restore|pg_upgrade|pg_basebackup|pg_recvlogical|vacuumdb|reindexdb|jdbc|psycopg\d?|` +
		`(java|python|perl|ruby|c|go) (program|script|client|application)|recovery time|tpc-?(h|ds))\b|\btime +\./`)
)

// isByAnotherProgram reports whether the mail names something else that a figure could be the time of.
func (t transcript) isByAnotherProgram(m timing, r *parser.Result) bool {
	p := t.all[m.from].in
	if r.Tool == "psql" || r.Tool == "explain" || p.Part != r.Part {
		return false
	}
	return otherProgram.MatchString(p.text()[min(p.End, r.Start):max(p.Start, r.End)] + " " + t.Claim)
}

// timedPair returns what was timed on each side. A side that shows no statement of its own ran the other's.
func (t transcript) timedPair(pair [2]*parser.Result) (timed [2]timing, unclear []timing) {
	for i, r := range pair {
		var could []timing
		if timed[i], could = t.timed(r); len(could) > 1 {
			unclear = could
		}
	}
	for i, r := range pair {
		other := timed[1-i]
		if other.direct && !timed[i].direct && len(t.candidates(min(other.to, t.above(r)), t.above(r))) == 0 {
			timed[i] = timing{from: other.from, to: other.to}
		}
	}
	return timed, unclear
}

// isLoading reports whether a timed statement only prepares a query that is timed further down.
func (t transcript) isLoading(m timing) bool {
	s := t.all[m.to-1]
	later := slices.ContainsFunc(t.figures(), func(r *parser.Result) bool {
		o := t.under(r)
		return o.to > m.to && t.all[o.to-1].Kind() == script.Query
	})
	sort, _ := s.Object()
	return s.Kind() != script.Query && later || s.Kind() == script.Look || s.Kind() == script.Drop || sort == "table" && !strings.Contains(s.Key(), "select")
}

// areAlternatives reports whether two statements could be two ways to do one thing.
func areAlternatives(a, b step) bool {
	return a.Kind() == b.Kind() || slices.ContainsFunc(a.Tables(), func(name string) bool { return slices.Contains(b.Tables(), name) })
}
