package parser

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser/internal/lines"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

var settingValue = regexp.MustCompile(`^\s*(?:(?:=|:|is set to|set to|to|TO)\s*('[^'\n]*'|-?\d[\d.]*\s?(?:[kKMGT]i?B|ms|min|s|h)\b|-?\w[\w.]*)|(on\b|off\b|\d[\d.]*(?:[kKMGT]B|ms|min|s|h)?\b))`)

func (r *reading) settings() []Setting {
	var out []Setting
	for _, line := range r.doc.Lines {
		if line.Kind != lines.Text && line.Kind != lines.Statement && line.Kind != lines.Code || strings.HasPrefix(line.Text, "#") && !strings.HasPrefix(line.Text, "# ") {
			continue
		}
		if !strings.Contains(line.Text, "_") && !strings.Contains(line.Text, "fsync") && !strings.Contains(line.Text, "autovacuum") && !strings.Contains(line.Text, "jit") {
			continue
		}
		for _, t := range token.Split(r.doc.Text, line.Start, line.End(), 0) {
			if t.Kind != token.Word || !vocab.IsSetting(t.Text) || t.Text == "port" {
				continue
			}
			rest := r.doc.Text[t.End:min(len(r.doc.Text), t.End+120)]
			m := settingValue.FindStringSubmatch(rest)
			if m == nil {
				continue
			}
			value := strings.TrimSuffix(m[1]+m[2], ".")
			if word := !token.HasDigit(value) && value[0] != '\''; word && !strings.Contains(m[0], "=") && vocab.Of(strings.ToLower(value))&(vocab.On|vocab.Off) == 0 {
				continue // "set work_mem to something large"
			}
			if value[0] != '\'' {
				value = strings.ReplaceAll(value, " ", "")
			}
			out = append(out, Setting{Name: t.Text, Value: strings.Trim(value, "'"), Source: r.source(t.Start, t.End+len(strings.TrimSuffix(m[0], ".")))})
		}
	}
	return out
}

var cpuModel = regexp.MustCompile(`(?i)\b(xeon(\(r\))?( (cpu|gold|silver|platinum|[ewx]\d?-?\d{4}\w?|\d{4}\w?|v\d))*|epyc( \d\w+)?|opteron( \d+)?|ryzen( \d( \d{4}\w*)?)?|(core )?i[3579]-\w+|core i[3579]|power ?\d{1,2}|graviton ?\d?|apple m\d|itanium|pentium( \w{1,3})?|threadripper)\b`)

var cpuNames = token.NewNeedles("xeon", "epyc", "opteron", "ryzen", "core i", "i3-", "i5-", "i7-", "i9-", "power", "graviton", "apple m", "itanium", "pentium", "threadripper")

// machines returns one machine for each paragraph that describes any.
func (r *reading) machines() []Machine {
	var out []Machine
	for _, para := range r.paragraphs() {
		if !para.Figured {
			continue
		}
		var m Machine
		start, end := para.End, para.Start
		mark := func(from, to int) { start, end = min(start, from), max(end, to) }
		for _, s := range para.sentences(r) {
			for i, t := range s.terms {
				if t.Kind != token.Number {
					continue
				}
				after := skipAll(s.terms, i+1, "-", "physical", "logical")
				q, isQuantity := s.terms.Quantity(r.doc.Text, i, false)
				switch noun := s.terms.At(after); {
				case noun.Is(vocab.Machine) && t.Whole() && t.Value < 1e5 && m.Cores == 0 && !strings.HasPrefix(noun.Text, "socket") && noun.Text != "numa nodes":
					m.Cores = int(t.Value)
					mark(t.Start, noun.End)
				case isQuantity && q.Unit != nil && m.MemoryGB == 0 && namesMemory(s.terms, i, q.Next):
					m.MemoryGB = q.Value * map[string]float64{"MB": 1.0 / 1024, "GB": 1, "TB": 1024}[q.Unit.Name]
					mark(q.Start, q.End)
				}
			}
		}
		if text := r.doc.Text[para.Start:min(para.End, para.Start+2000)]; cpuNames.In(text) {
			if at := cpuModel.FindStringIndex(text); at != nil {
				m.CPU = r.doc.Excerpt(para.Start+at[0], para.Start+at[1])
				mark(para.Start+at[0], para.Start+at[1])
			}
		}
		if m != (Machine{}) {
			m.Source = r.source(start, end)
			out = append(out, m)
		}
	}
	return out
}

func namesMemory(l token.List, first, next int) bool {
	isMemory := func(t token.Token) bool { return t.Text == "ram" || t.Text == "memory" || t.Text == "mem" }
	return isMemory(l.At(skipAll(l, next, "of"))) || l.At(first-1).Text == ":" && isMemory(l.At(first-2))
}

// skipAll returns the first position from i whose token is none of the texts.
func skipAll(l token.List, i int, texts ...string) int {
	for i < len(l) && slices.Contains(texts, l[i].Text) {
		i++
	}
	return i
}

var (
	inlineSQL      = regexp.MustCompile(`(?:\b(?:SELECT|INSERT|UPDATE|DELETE|CREATE|DROP|BEGIN|COMMIT|END|LOCK|TRUNCATE|ALTER)\b[^;\n]{0,300}; ?)+`)
	pgbenchCommand = regexp.MustCompile(`(?i)\\(set|sleep|shell|startpipeline|gset)`)
	namesDrive     = regexp.MustCompile(`(?i)script|pgbench|\.sql\b|transaction`)
	setsUp         = regexp.MustCompile(`(?i)\b(I|we)('ve| have)? set up\b`)
	namesSetup     = regexp.MustCompile(`(?i)set ?up|schema|initiali[sz]|prepar(e|ation)\b|init\.sql`)
)

func (r *reading) scripts() []Script {
	var out []Script
	all := r.doc.Lines
	add := func(text string, start, end int, typed bool) {
		lead := r.doc.Text[max(0, start-100):start]
		if cut := strings.LastIndex(strings.TrimSpace(lead), "\n\n"); cut >= 0 {
			lead = lead[cut:]
		}
		lead = lead[strings.LastIndex(strings.TrimRight(lead, " .\n"), ". ")+1:]
		driven := !typed && (pgbenchCommand.MatchString(text) || namesDrive.MatchString(lead) && !namesSetup.MatchString(setsUp.ReplaceAllString(lead, "")))
		out = append(out, Script{Text: text, Driven: driven, Source: r.source(start, end)})
	}
	for i := 0; i < len(all); i++ {
		switch line := all[i]; {
		case line.Kind == lines.Statement:
			var text []string
			typed := false
			for open := false; i < len(all) && all[i].Voice == line.Voice && (all[i].Kind == lines.Statement || open && isGap(all[i:])); i++ {
				open = open || strings.Contains(all[i].Text, `\set`)
				statement, prompted := lines.StripPrompt(strings.TrimSpace(all[i].Text))
				text, typed = append(text, statement), typed || prompted
			}
			i--
			add(strings.Join(text, "\n")+"\n", line.Start, all[i].End(), typed)
		case (line.Kind == lines.Text || line.Kind == lines.Code) && strings.Contains(line.Text, ";"):
			for _, at := range inlineSQL.FindAllStringIndex(line.Text, 20) {
				text := strings.TrimSpace(line.Text[at[0]:at[1]])
				add(strings.ReplaceAll(text, "; ", ";\n")+"\n", line.Start+at[0], line.Start+at[0]+len(text), false)
			}
		}
	}
	return out
}

// isGap reports whether the first line is a blank or a comment inside a script.
func isGap(rest []lines.Line) bool {
	for i, l := range rest[:min(len(rest), 4)] {
		if l.Kind != lines.Blank && !strings.HasPrefix(strings.TrimSpace(l.Text), "-- ") {
			_, typed := lines.StripPrompt(l.Text)
			return i > 0 && l.Kind == lines.Statement && l.Voice == rest[0].Voice && !typed
		}
	}
	return false
}

var baseCommit = regexp.MustCompile(`(?i)(?:base-commit:|based on|on top of|rebased (?:on|onto)|applies (?:to|on)|against|master|HEAD)[\s(:@]+(?:(?:at|as of|current|master|commit)[\s(:]+)*([0-9a-f]{7,40})\b`)

func (r *reading) baseCommit() string {
	for _, para := range r.paragraphs() {
		if !para.Figured || para.Voice != r.figuresVoice() || !hasHash(r.doc.Text[para.Start:para.End]) {
			continue
		}
		if m := baseCommit.FindStringSubmatch(r.doc.Text[para.Start:para.End]); m != nil && hasHash(m[1]) {
			return m[1]
		}
	}
	return ""
}

// figuresVoice returns who gave the figures: the sender, unless all of them are quoted.
func (r *reading) figuresVoice() int {
	if len(r.figures) == 0 || slices.ContainsFunc(r.figures, func(f *figure) bool { return !f.Quoted }) {
		return 0
	}
	return r.figures[0].block.Voice
}

// hasHash reports whether text holds seven hexadecimal digits in a row, letters and figures both.
func hasHash(text string) bool {
	run, letters := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c >= 'a' && c <= 'f':
			run, letters = run+1, letters+1
		case token.IsDigit(c):
			run++
		default:
			run, letters = 0, 0
		}
		if run >= 7 && letters > 0 && letters < run {
			return true
		}
	}
	return false
}
