package replay

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
)

// toldSteps is what an author may say in words that they did to the data, and what SQL that does it must hold.
var toldSteps = []struct{ said, shown *pattern.Pattern }{
	{toldStep(`(delet|remov)(ed|ing) ` + someWords + `(rows?|tuples?)`), pattern.MustCompile(`\bdelete\b`)},
	{toldStep(`updat(ed|ing) ` + someWords + `(rows?|tuples?)`), pattern.MustCompile(`\bupdate\b`)},
	{toldStep(`(built|building|creat(ed|ing)|add(ed|ing)) ` + someWords + `ind(ex|exes|ices)`), pattern.MustCompile(`\b(index|reindex|primary key|unique)\b`)},
	{toldStep(`dropp(ed|ing) ` + someWords + `(ind(ex|exes|ices)|primary keys?)`), pattern.MustCompile(`\bdrop\b`)},
	{toldStep(`clustered (the|it|them)`), pattern.MustCompile(`\bcluster\b`)},
	{toldStep(`partitioned (the|it|them)`), pattern.MustCompile(`\bpartition`)},
	{toldStep(`(froze|freezing) (the|it|them|all)`), pattern.MustCompile(`\bfreeze\b`)},
	{toldStep(`fill ?factor (to|of|at) [1-9]\d`), pattern.MustCompile(`\bfillfactor\b`)},
	{toldStep(`(until (the|each) table (had|has|held|reached|was)|doubl(ed|ing) the (table|rows|data))`), pattern.MustCompile(`\b(loop|gexec)\b`)},
}

const someWords = `([\w%/-]+ ){0,4}?`

func toldStep(words string) *pattern.Pattern { return pattern.MustCompile(`(?i)\b` + words + `\b`) }

var (
	// byTheAuthor leads up to a step of the test, unless ofThePatch makes it a change to the code.
	byTheAuthor = pattern.MustCompile(`(?i)\b(I|we|then|after|next|afterwards)\b`)
	ofThePatch  = pattern.MustCompile(`(?i)\b(v\d+|00\d\d|version|patch(es)? (now|is|does|\w+s)|docs?|comments?|code)\b`)
	ownScript   = pattern.MustCompile(`(?i)\b(with|using|used|ran|running) (an?|the|my|our) (\w+ )?(custom|modified|own) (\w+ )?(script|transaction|workload)\b|` +
		`\b(modified|hacked|changed|edited) (pgbench's |the (\w+ )?)(script|transaction)\b`)
)

// checkTold lists as missing what the mail tells of its test in words alone. The rest would run, and test something else.
func (k *planner) checkTold() {
	text := k.ownText()
	for _, step := range toldSteps {
		said := firstDone(step.said, text, func(lead string) bool { return byTheAuthor.MatchString(lead) && !ofThePatch.MatchString(lead) })
		if said != "" && !step.shown.MatchString(k.plan.allGiven()) {
			k.plan.lack(lacksStep + ` ("` + said + `")`)
		}
	}
	// A command with no script of its own does not make the default one right. pgbench's output does.
	w := k.plan.Workloads[0]
	elsewhere := slices.ContainsFunc(k.mail.Parsed.Commands, func(c parser.Command) bool { return !c.Init && !slices.Contains(w.Builtins, c.Workload) })
	if w.Tool == "pgbench" && len(w.Builtins) > 0 && len(w.Scripts) == 0 && k.first.Basis != parser.FromTool && !elsewhere {
		if said := firstDone(ownScript, text, func(string) bool { return true }); said != "" {
			k.plan.lack(`the script that is only told of in words ("` + said + `")`)
		}
	}
}

// firstDone returns the first match that is not supposed, and whose sentence leads up to it as wanted.
func firstDone(said *pattern.Pattern, text string, wanted func(lead string) bool) string {
	for _, at := range said.FindAllStringIndex(text, 20) {
		if lead := sentenceAt(text, at[0]); !supposing.MatchString(lead) && wanted(lead) {
			return text[at[0]:at[1]]
		}
	}
	return ""
}

// allGiven returns a plan's SQL and the names of its tools' options, in lower case.
func (p *Plan) allGiven() string {
	var all []string
	for _, shared := range p.Workloads {
		for _, side := range p.sides() {
			all = slices.Concat(all, []string{shared.on(side).sql()}, sortedKeys(shared.Options), sortedKeys(side.Options))
		}
	}
	return strings.ToLower(strings.Join(all, "\n"))
}
