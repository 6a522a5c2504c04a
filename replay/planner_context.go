package replay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// surroundings is what a mail may say was around its benchmark, and a replay does not set up.
var surroundings = []struct {
	said *pattern.Pattern
	what string
}{
	{pattern.MustCompile(`(?i)\b(pgbouncer|pgpool|odyssey|pgcat)\b`), "the pooler that the clients went through"},
	{pattern.MustCompile(`(?i)\b(with|against|on|to|and) (a|an|one|two|three|the|\d+) (\w+ ){0,2}(standbys?|replicas?|subscribers?)\b|\bsynchronous (replication|standby)\b`),
		"the second server"},
	{pattern.MustCompile(`(?i)\b(\d[\d,]*k?|many|some) (\w+ )?idle (\w+ )?(connections|sessions|backends|listeners)\b|` +
		`\b(while|with) (a second|another|a concurrent|a long[- ]running|an open|an old|one other) (\w+ )?(session|transaction|client|backend|snapshot)\b|` +
		`\bin (the background|(another|a second) (session|terminal))\b`), "what ran beside the benchmark"},
	{pattern.MustCompile(`(?i)\bdrop_caches\b|\bcold[- ](os |page |file ?system )?caches?\b`), "a way to empty the caches before each run"},
}

var supposing = pattern.MustCompile(`(?i)\b(would|could|might|should|if|will|perhaps|maybe|not|never|haven't|didn't|plan to|suggest\w*|propos\w+|default is)\b`)

// sentenceAt returns a sentence up to a place in a text.
func sentenceAt(text string, at int) string {
	lead := text[max(0, at-200):at]
	for _, end := range []string{"\n\n", ". ", ".\n", ":\n", ";\n"} {
		if i := strings.LastIndex(lead, end); i >= 0 {
			lead = lead[i+len(end):]
		}
	}
	return lead
}

var quotedLine = pattern.MustCompile(`(?m)^[ \t]*>.*$`)

// ownText returns the text above the last figure, in the voice of the figures.
func (k *planner) ownText() string {
	end := k.first.End
	for _, r := range k.mail.Parsed.Results {
		if r.Part == 0 && r.Quoted == k.first.Quoted {
			end = max(end, r.End)
		}
	}
	if k.first.Part > 0 {
		end = len(k.mail.Body)
	}
	text := k.mail.Body[:min(end, len(k.mail.Body))]
	if !k.first.Quoted {
		text = quotedLine.ReplaceAllString(text, "")
	}
	return strings.NewReplacer("\n\n", "\n\n", ".\n", ".\n", "\n", " ").Replace(text)
}

var measuring = pattern.MustCompile(`(?i)\b(I|we|ran|run|running|test\w*|measur\w+|pgbench|benchmark\w*|setup|results?|tps)\b`)

// checkSurroundings lists as missing what the mail says was part of the measurement, beyond one server and one tool.
func (k *planner) checkSurroundings() {
	text := k.ownText()
	if k.around[text] == nil {
		k.around[text] = surroundingsIn(text)
	}
	for i, claimed := range surroundingsIn(k.claim) {
		if what := cmp.Or(k.around[text][i], claimed); what != "" {
			k.plan.lack(what)
		}
	}
}

// surroundingsIn returns what a text says of each of the surroundings, or "".
func surroundingsIn(text string) []string {
	found := make([]string, len(surroundings))
	for i, s := range surroundings {
		for _, at := range s.said.FindAllStringIndex(text, 20) {
			lead := sentenceAt(text, at[0])
			rest, _, _ := strings.Cut(text[at[0]:min(len(text), at[1]+100)], ".")
			// The same words also say what a patch is good for.
			if !supposing.MatchString(lead) && (measuring.MatchString(lead+rest) || len(lead) < 20) {
				found[i] = s.what + ` ("` + text[at[0]:at[1]] + `")`
				break
			}
		}
	}
	return found
}

// checkRow lists as missing what sets a row apart from the mail's others, if the plan would be the same for one of those.
func (k *planner) checkRow(r *parser.Result, w *Workload) {
	if r.Label == "" || len(k.settingsIn(r.Label)) > 0 || len(k.plan.Missing) > 0 {
		return
	}
	own := k.mail.Result(r.ID) // as it was read, like the others
	twin := slices.ContainsFunc(k.mail.Verified.Comparisons, func(c verify.Comparison) bool {
		o := k.baseline(c)
		if o.Label == r.Label || o.Config != own.Config || o.Metric != r.Metric || o.Quoted != r.Quoted {
			return false
		}
		if w.Tool != "sql" {
			return !slices.ContainsFunc(k.passages(k.mail.Message), func(p *passage) bool { return p.before(o.Span) != p.before(r.Span) || names(p.lead(), r.Label) })
		}
		t := k.transcript(r)
		mine, _ := t.timed(r)
		theirs, _ := t.timed(o)
		return t.above(o) == t.above(r) && mine == theirs && !names(t.all[mine.from].in.lead(), r.Label)
	})
	if twin {
		k.plan.lack(`what sets the row "` + r.Label + `" apart from the others`)
	}
}

// speedOption is the options of configure that bear on speed. Any other only asks for more libraries or tools.
var speedOption = pattern.MustCompile(`^(--with-(llvm|lz4|zstd|icu|liburing|libnuma|(wal-)?(blocksize|segsize)=\d+)|` +
	`--enable-(cassert|debug)|--disable-(spinlocks|atomics|float[48]-byval|integer-datetimes)|(C|CPP|CXX)FLAGS=.*)$`)

// planConfigure uses each option that the mail's builds had, or says that it does not.
func (k *planner) planConfigure() {
	for _, option := range k.mail.Parsed.Configure {
		switch {
		case strings.HasPrefix(option, "--prefix"):
		case speedOption.MatchString(option) && plainConfigure.MatchString(option):
			k.plan.Configure = appendNew(k.plan.Configure, option)
		default:
			k.plan.deviate("the build option %s is left out", option)
		}
	}
}
