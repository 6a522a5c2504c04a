package prose

import (
	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
)

// toldSteps is what an author may say in words that they did to the data, and what SQL that does it must hold.
var toldSteps = []struct{ said, shown *pattern.Pattern }{
	{toldStep(`(delet|remov)(ed|ing) ` + someWords + `(rows?|tuples?)`), pattern.MustCompile(`\bdelete\b`)},
	{toldStep(`updat(ed|ing) ` + someWords + `(rows?|tuples?)`), pattern.MustCompile(`\bupdate\b`)},
	{toldStep(`(built|building|creat(ed|ing)|add(ed|ing)) ` + someWords + `ind(ex|exes|ices)`), pattern.MustCompile(`\b(index|reindex|primary key|unique)\b`)},
	{toldStep(`(dropp|remov)(ed|ing) ` + someWords + anIndex + `|` + anIndex + ` ` + someWords + `(was|were|been) (dropped|removed)|without (its|their|the) ` + someWords + `(primary|foreign) keys?`), dropsIndex},
	{toldStep(`clustered (the|it|them)`), pattern.MustCompile(`\bcluster\b`)},
	{toldStep(`partitioned (the|it|them)`), pattern.MustCompile(`\bpartition`)},
	{toldStep(`(froze|freezing) (the|it|them|all)`), pattern.MustCompile(`\bfreeze\b`)},
	{toldStep(`fill ?factor (to|of|at) [1-9]\d`), pattern.MustCompile(`\bfillfactor\b`)},
	{toldStep(`(until (the|each) table (had|has|held|reached|was)|doubl(ed|ing) the (table|rows|data))`), pattern.MustCompile(`\b(loop|gexec)\b`)},
}

const (
	someWords = `([\w%/'-]+ ){0,4}?`
	anIndex   = `(ind(ex|exes|ices)|(primary|foreign|unique) keys?|p?keys? (on|of|from)|constraints?|\w+_pkey)`
)

var dropsIndex = pattern.MustCompile(`\bdrop (index|constraint)\b|\binit-steps\b`)

// betweenRuns is a step that only brings back the state from before a run, as a fresh copy does.
var betweenRuns = pattern.MustCompile(`(?i)^[^.]{0,30}\b(again|between|(after|before) (each|every)|each time)\b`)

func toldStep(words string) *pattern.Pattern { return pattern.MustCompile(`(?i)\b(?:` + words + `)\b`) }

var (
	// byTheAuthor leads up to a step of the test, unless ofThePatch makes it a change to the code.
	byTheAuthor = pattern.MustCompile(`(?i)\b(I|we|then|after|next|afterwards)\b`)
	ofThePatch  = pattern.MustCompile(`(?i)\b(v\d+|00\d\d|version|patch(es)? (now|is|does|\w+s)|docs?|comments?|code)\b`)
	passive     = pattern.MustCompile(`(?i)\b(was|were|been) \w+$`)
	ownScript   = pattern.MustCompile(`(?i)\b(with|using|used|ran|running) (an?|the|my|our) (\w+ )?(custom|modified|own) (\w+ )?(script|transaction|workload)\b|` +
		`\b(modified|hacked|changed|edited) (pgbench's |the (\w+ )?)(script|transaction)\b`)
)

// Steps returns the words for what the author did to the data, and some SQL in lower case does not do.
func (t *Text) Steps(first *parser.Result, sql string) (all []string) {
	text := t.Above(first)
	for _, step := range toldSteps {
		said := firstDone(step.said, text, func(lead, words, rest string) bool {
			undoes := step.shown == dropsIndex && betweenRuns.MatchString(rest)
			return (byTheAuthor.MatchString(lead) || passive.MatchString(words)) && !ofThePatch.MatchString(lead) && !undoes
		})
		if said != "" && !step.shown.MatchString(sql) {
			all = append(all, said)
		}
	}
	return all
}

// IsDone reports whether some SQL in lower case has something of the kind of a step that [Text.Steps] returned.
func IsDone(said, sql string) bool {
	for _, step := range toldSteps {
		if step.said.MatchString(said) && !step.shown.MatchString(sql) {
			return false
		}
	}
	return true
}

// OwnScript returns the words in which the author says that they ran a script of their own, or "".
func (t *Text) OwnScript(first *parser.Result) string {
	return firstDone(ownScript, t.Above(first), func(_, _, _ string) bool { return true })
}

// firstDone returns the first match that is not supposed, and whose sentence is as wanted.
func firstDone(said *pattern.Pattern, text string, wanted func(lead, words, rest string) bool) string {
	for _, at := range said.FindAllStringIndex(text, 20) {
		if lead := sentenceAt(text, at[0]); !supposing.MatchString(lead) && wanted(lead, text[at[0]:at[1]], text[at[1]:min(len(text), at[1]+60)]) {
			return text[at[0]:at[1]]
		}
	}
	return ""
}

var emptyOnPurpose = pattern.MustCompile(`(?i)\bempty (\w+ )?(tables?|partitions?)\b|\b(is|are|left) empty\b|\bno (rows|data) (is|are) needed`)

// SaysEmpty reports whether a mail's tables may be meant to have no rows.
func SaysEmpty(body string) bool { return emptyOnPurpose.MatchString(body) }
