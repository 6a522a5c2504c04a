package prose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

// Planned is what a plan has taken from a mail.
type Planned struct {
	Claim string
	// SQL is its SQL, and the names of its tools' scripts and options, in lower case.
	SQL string
	// Settings has each setting's values.
	Settings map[string][]string
	// Numbers are its clients, threads and scales.
	Numbers []int
	// Patched is set if it has a patch, or says that it needs one.
	Patched bool
	// OfChange is set for the message of a commit or a patch, which is mostly about the code.
	OfChange bool
	// Said is what it lists as missing or as a deviation.
	Said string
}

var (
	// unreal is a sentence about what was not done: a question, a wish or a plan.
	unreal = pattern.MustCompile(`(?i)\b(would|could(?:[^n]|$)|might|should|will|shall|perhaps|maybe|plan to|suggest\w*|propos\w+|haven't|have not|TODO)\b|'(d|ll)\b|^if\b|\?$`)
	// deed finds the verb of something that the author did, or that was done.
	deed = pattern.MustCompile(`(?i)(?:\b(?:I|we|I've|we've|was|were|been|then|after|before|first|got)|^(?:\W|\d)*)\s*\b(?:(?:have|had|also|then|just|first|only|all|not|\w+ly) )*` +
		`(\w{2,}[^e\W]ed|built|rebuilt|made|set|put|kept|left|held|cut|froze|frozen|threw|took|gave|wrote|shut|bound|split|grew)\b|\b(?:after|before|by) (\w{3,}ing)\b|` +
		`^(?:\W|\d)*(change|edit|modify|increase|raise|lower|reduce|remove|add|mount|move|copy|kill|stop|open|hold|make|put|turn|leave|wait)\b`)
	// reporting is the verbs that say only that there was a test, or what it showed, or that tell of the patch.
	reporting = pattern.MustCompile(`(?i)^(test|measur|benchmark|tim|compar|repeat|averag|observ|notic|look|check|verifi|confirm|expect|want|tri|show|report|mention|` +
		`attach|post|rebas|updat|address|fix|patch|unpatch|appli|apply|perform|execut|us|runn|profil|surpris|improv|describ|discuss|decid|start|ask|hop|seem|include?|obtain|collect|record)(ed|ing)$`)
	// condition finds a word for the data or the state that a test ran in. The group is what the plan's SQL has if it does the same.
	condition = pattern.MustCompile(`(?i)\b(?:(drop|delet|updat|insert|truncat|vacuum|analy[sz]|cluster|freez|partition|checkpoint|prewarm|compress|toast|sort|shuffl|bloat|` +
		`restart|reboot|warm|pinn|disabl|enabl|cach|populat|load|fill)(?:e|es|s|p?ed|p?ing)?|` +
		`(index|key|constraint|trigger|column|unlogged|temporary|fillfactor|tablespace|extension|collation|locale|encoding|prepared|` +
		`taskset|numactl|tmpfs|ram ?disk|network|tcp|ssl|cold|concurrent|parallel|assert|cassert|define)(?:e?s|ly|ions|ism)?)\b`)
	quantity = pattern.MustCompile(`(?i)\b(\d[\d,.]*|two|three|four|five|six|eight|ten|sixteen|hundred|thousand) ?(k|m|million|thousand|billion)?[ -](?:\w+ )?` +
		`(?:rows?|tuples?|records?|tables?|partitions?|columns?|index(?:es)?|clients?|connections?|sessions?|backends?|workers?|values?|elements?|databases?|schemas?)\b|` +
		`\bscal(?:e|ing)(?: factor)?(?: of| is| was)?[ =:]+(\d+)`)
	// ofTest is a sentence that speaks of a test wherever it stands.
	ofTest = pattern.MustCompile(`(?i)\b(tests?|tested|testing|benchmark\w*|measur\w+|pgbench|sysbench|(each|every|all|both|the|these|between) runs?|ran|` +
		`(these|those|the|all) (numbers|figures|timings|results)|set-?up|test ?case|\d+ clients|scale (factor )?\d+)\b`)
	// ofBenchmark is ofTest where a mere test is a regression test.
	ofBenchmark = pattern.MustCompile(`(?i)\b(benchmark\w*|measur\w+|pgbench|sysbench|\d+ clients|scale (factor )?\d+)\b`)
	// credit is a trailer of a commit's message.
	credit = pattern.MustCompile(`(?i)^((\w+-)+(by|through):|(authors?|discussion):|reviewed by\b)`)
	// ofCode is a sentence about what a patch does.
	ofCode = pattern.MustCompile(`(?i)\b(patch(es)?|v\d+|00\d\d|version|code|commit) (\w+ )?(is|now|does|\w{3,}s)\b|^in v\d|\w\(\)|\b(docs?|comments?|typos?|commitfest|regression tests?)\b`)
)

// Unused returns the sentences about a test that have something which its plan does not. In doubt a sentence is among them.
func (t *Text) Unused(first *parser.Result, p Planned) (unused []Sentence) {
	all := t.sentences(first.Quoted)
	from, to := t.near(all, first)
	for _, s := range all {
		near := from <= s.paragraph && s.paragraph <= to
		named := isOfTest(s.Text)
		if p.OfChange && len(t.mail.Parsed.Results) == 0 {
			near, named = slices.ContainsFunc(all, func(o Sentence) bool { return o.paragraph == s.paragraph && o.overlaps(first.Span) }), ofBenchmark.MatchString(s.Text)
		}
		switch {
		case isUnreal(s.Text), credit.MatchString(s.Text):
		case strings.Contains(p.Claim, s.Text) && !t.lacksSetting(p, s.Text) && !p.lacksAssignment(s.Text): // a report shows the claim
		case t.lacksSetting(p, s.Text) && (near || named || deed.MatchString(s.Text)):
			unused = append(unused, s)
		case (near || named) && p.lacksAssignment(s.Text), slices.ContainsFunc(listed(s.Text), p.lacksItem), !p.Patched && withPatch.MatchString(s.Text):
			unused = append(unused, s)
		case !strings.Contains(s.Text, " "): // a heading
		case !named && (!near || ofCode.MatchString(s.Text)):
		case p.lacksCondition(t.withoutCommands(s)), p.lacksQuantity(s.Text), near && p.lacksDeed(s.Text) && !t.isClaim(s):
			unused = append(unused, s)
		}
	}
	return unused
}

func isOfTest(sentence string) bool { return ofTest.MatchString(sentence) || listed(sentence) != nil }

// lacksItem reports whether an item in a list of settings is neither one of those, nor about the load.
func (p Planned) lacksItem(item string) bool {
	isLoad := quantity.MatchString(item) && !p.lacksQuantity(item)
	return len(settingsTold(item)) == 0 && !assigned.MatchString(item) && !isLoad && strings.TrimSpace(item) != ""
}

// isUnreal reports whether a sentence turns to what was not done before it has told of anything that was.
func isUnreal(sentence string) bool {
	at := unreal.FindStringIndex(sentence)
	return at != nil && !deed.MatchString(sentence[:at[0]])
}

func (t *Text) isClaim(s Sentence) bool {
	return slices.ContainsFunc(t.mail.Parsed.Claims, func(c parser.Claim) bool { return s.overlaps(c.Span) })
}

var flag = pattern.MustCompile(`\s--?\w[\w=-]*`)

// withoutCommands leaves out a tool's options, each of which is either used or a deviation.
func (t *Text) withoutCommands(s Sentence) string {
	if slices.ContainsFunc(t.mail.Parsed.Commands, func(c parser.Command) bool { return s.overlaps(c.Span) }) {
		return flag.ReplaceAllString(s.Text, "")
	}
	return s.Text
}

func (t *Text) lacksSetting(p Planned, sentence string) bool {
	for _, told := range settingsTold(sentence) {
		taken := slices.ContainsFunc(p.Settings[told.Name], func(value string) bool {
			return told.Value == "" || settings.Same(value, t.ValueOf(told.Name, told.Value))
		})
		if !taken && !strings.Contains(p.Said, told.Name) {
			return true
		}
	}
	return false
}

var (
	assigned  = pattern.MustCompile(`\b([a-z]+(?:[_.][a-z]+)+) ?= ?(?:\d|on\b|off\b|true\b|false\b)`)
	withPatch = pattern.MustCompile(`(?i)\b(tried|tested|applied|ran|measured|benchmarked) (with )?(the |your |this )?(patch|v\d+)\b`)
)

// lacksAssignment reports whether a sentence gives a value to a name that the plan does not have, such as a patch's own setting.
func (p Planned) lacksAssignment(sentence string) bool {
	return slices.ContainsFunc(assigned.FindAllStringSubmatch(sentence, 20), func(m []string) bool {
		return p.Settings[m[1]] == nil && !strings.Contains(p.SQL, m[1]) && !strings.Contains(p.Said, m[1])
	})
}

// byItself is what a replay does with no SQL for it: it loads, vacuums and warms the data, and starts the server anew.
var byItself = []string{"vacuum", "analyz", "analys", "warm", "load", "populat", "fill"}

func (p Planned) lacksCondition(sentence string) bool {
	denies := negation.MatchString(sentence)
	for _, m := range condition.FindAllStringSubmatch(sentence, 20) {
		stem := strings.ToLower(m[1] + m[2])
		switch {
		case (stem == "disabl" || stem == "enabl") && len(settingsTold(sentence)) > 0:
		case denies, !strings.Contains(p.SQL, stem) && !slices.Contains(byItself, stem):
			return true
		}
	}
	return false
}

// negation turns a word's meaning round, so that SQL which has the word does not do what the sentence says.
var negation = pattern.MustCompile(`(?i)\b(no|not|never|without|except|dropp\w+|remov\w+|instead)\b|n't\b`)

var amounts = map[string]float64{
	"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "eight": 8, "ten": 10, "sixteen": 16, "hundred": 100,
	"": 1, "k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "billion": 1e9,
}

func (p Planned) lacksQuantity(sentence string) bool {
	for _, m := range quantity.FindAllStringSubmatch(strings.ToLower(sentence), 20) {
		count, err := strconv.ParseFloat(strings.ReplaceAll(m[1]+m[3], ",", ""), 64)
		if err != nil {
			count = amounts[m[1]]
		}
		if n := int(count * amounts[m[2]]); !slices.Contains(p.Numbers, n) && !Names(p.SQL, strconv.Itoa(n)) {
			return true
		}
	}
	return false
}

var setting = []string{"set", "turned", "switched", "raised", "lowered", "increased", "reduced", "bumped"}

// lacksDeed reports whether something was done that is none of the known conditions, and more than running the test.
func (p Planned) lacksDeed(sentence string) bool {
	for _, m := range deed.FindAllStringSubmatch(sentence, 20) {
		verb := strings.ToLower(m[1] + m[2] + m[3])
		ofSetting := slices.Contains(setting, verb) && len(settingsTold(sentence)) > 0
		if !reporting.MatchString(verb) && !condition.MatchString(verb) && !ofSetting {
			return true
		}
	}
	return false
}
