package checked

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A stance is what a sentence says of a version that it names.
type stance int

const (
	inPassing stance = iota // as history, or as what another is compared with
	untested                // not run, or not yet
	thanked                 // "thanks for v3"
	inUse                   // "with v3:", which a list of changes may say too
	tested                  // "I benchmarked v3"
)

// mentions holds the different versions that a mail's own words name. 0 is one that has no small number.
type mentions map[stance][]int

// fillers may stand between a word and the version that it governs.
const fillers = `(?:(?:the|your|my|his|her|their|this|latest|newest|new|current|updated|rebased|attached|patch(?:es|set)?|set|series)\s+)*\(?$`

const denial = `(?:\bnot|n't|\bnever|\byet to|\bno time)\s+(?:\w+\s+){0,4}(?:re-?)?(?:test|measur|benchmark|run\b|tr[yi]|appl|time\b)|\buntested\b`

func anyCase(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }

var (
	endOfOwnText = anyCase(`(?m)^(?:-- \r?$|diff -|-+ ?Original Message)`)
	notOwnProse  = anyCase(`^\s*(?:>|(?:select|create|insert|explain)\s|Subject:)`)
	endOfClause  = anyCase(`[.;!?](?:\s|$)|\n\s*\n|\s(?:but|while|whereas|(?:al)?though)\s`)
	versionName  = anyCase(`\b(?:v|ver\.?\s?|version\s+|rev(?:ision)?\s+)(\d+)\b|\b(?:previous|older|earlier|old|first|original)\s+(?:version|patch)\b`)

	// These are matched against the words before a version.
	ofProduct = regexp.MustCompile(`(?:[/.=$]|(?:\d{4}\w?|(?i:\b(?:postgres(?:ql)?|pg|linux|kernel|gcc|clang|llvm|python|openssl|protocol|cgroups?|xeon|sysbench|pgbench|hammerdb)))\)?[ -])$`)
	builtOn   = anyCase(`\b(?:on|onto|top of|to|in|against)\s+$`)
	contrast  = anyCase(`\b(?:than|since|from|unlike|like|over|not|instead of|against|versus|vs\.?|(?:compared|comparison|relative|similar) (?:to|with))\s+` + fillers)
	ofMaster  = anyCase(`\b(?:master|head|baseline|unpatched)\s+(?:against|versus|vs\.?|compared (?:to|with))\s+` + fillers)
	thanks    = anyCase(`\b(?:thanks|thank you)\b[^,]*$`)
	running   = anyCase(`\b(?:(?:re-?)?(?:tested|testing|ran|run|running|tried|benchmark(?:ed|ing)|measured)|applied|applying|compar(?:ed|ing)|profiled|evaluated|built|used|(?:re-?)?(?:did|done|repeated)\b.*\b(?:tests?|benchmarks?|runs))\b|\b(?:results?|numbers|figures|timings|measurements|benchmarks?|performance)\s+(?:\w+\s+){0,2}(?:for|with|of|on|from|using)\s+` + fillers)
	figuresOf = anyCase(`\b(?:results?|numbers|figures|timings|measurements)\s+(?:\w+\s+)?from\s+` + fillers)
	using     = anyCase(`(?:^\s*|[,:(]\s*|\b(?:now|and|again|here|is|get|got|see)\s+)(?:with|using|on|for|under)\s+` + fillers)
	notRun    = anyCase(denial + `|(?:\bwill|'ll|\bgoing to|\bplan to|\bwould|\bplease|\b(?:can|could) you)\s`)
	past      = anyCase(`\b(?:earlier|previously|last time|originally|upthread)\b`)
	listed    = anyCase(`^(?:\s+patch)?[\s,]*(?:and|or|with|/)?\s*` + fillers)

	// These are matched against the words after it.
	notVersion  = anyCase(`^(?:\.\d|/\pL{2}|\s*=|\s+(?:branch|release|stable)\b)`)
	patchAfter  = anyCase(`^(?:-\d|\s+(?:of (?:the|your|this|my) )?(?:patch|series))`)
	labelsRow   = anyCase(`^[ \t:|]+\d`)
	performs    = anyCase(`^(?:-\S+)?(?:\s+patch(?:es|set)?)?\)?(?::[ \t]*\r?\n|\s+(?:applied|gives|gave|gets|shows|yields|results|numbers|(?:was|is) (?:tested|measured|benchmarked|what I))\b)`)
	notRunAfter = anyCase(`^[^:]*?(?:` + denial + `)`)
)

// ownProse returns the start of what the sender wrote, without quotes, statements, a patch or a signature.
func ownProse(body string) string {
	const reach = 16 << 10
	body = body[:min(len(body), reach)]
	if end := endOfOwnText.FindStringIndex(body); end != nil {
		body = body[:end[0]]
	}
	var own strings.Builder
	for line := range strings.Lines(body) {
		if notOwnProse.MatchString(line) {
			line = "\n"
		}
		own.WriteString(line)
	}
	return own.String()
}

func mentionsIn(body string) mentions {
	all := mentions{}
	for _, clause := range endOfClause.Split(ownProse(body), -1) {
		all.addClause(clause + "\n")
	}
	return all
}

// addClause judges each version by the words between it and its neighbours.
func (all mentions) addClause(clause string) {
	const mostNamed, highest = 20, 999
	found := versionName.FindAllStringSubmatchIndex(clause, mostNamed)
	from, previous := 0, inPassing
	for i, at := range found {
		before, after, isLast := clause[from:at[0]], clause[at[1]:], i == len(found)-1
		n, isNumbered := 0, at[2] >= 0
		if isNumbered {
			n, _ = strconv.Atoi(clause[at[2]:at[3]]) // digits, of which too many give the largest int
		}
		if isOtherVersion(n, before, after) {
			continue
		}
		if strings.HasSuffix(before, "\n") && strings.HasPrefix(after, ":") { // the line above is not about it
			before = ""
		}
		s := stanceOf(before, after, isLast)
		if from > 0 && listed.MatchString(before) && !labelsRow.MatchString(after) {
			s = previous
		}
		// "The previous version" often has its number beside it, and else matters only if it was run.
		if !isNumbered && (s < inUse || len(found) > 1) {
			continue
		}
		if n > highest { // a date
			n = 0
		}
		if !slices.Contains(all[s], n) {
			all[s] = append(all[s], n)
		}
		from, previous = at[1], s
	}
}

// isOtherVersion reports whether a version is of a release, a tool or a processor.
func isOtherVersion(n int, before, after string) bool {
	if patchAfter.MatchString(after) {
		return false
	}
	return ofProduct.MatchString(before) || notVersion.MatchString(after) || n >= firstRelease && builtOn.MatchString(before)
}

func stanceOf(before, after string, isLast bool) stance {
	switch {
	case notRun.MatchString(before):
		return untested
	case labelsRow.MatchString(after) || past.MatchString(before) || isContrast(before):
		return inPassing
	case thanks.MatchString(before):
		return thanked
	case running.MatchString(before):
		return tested
	case isLast && notRunAfter.MatchString(after):
		return untested
	case using.MatchString(before) || ofMaster.MatchString(before) || performs.MatchString(after):
		return inUse
	}
	return inPassing
}

func isContrast(before string) bool {
	return contrast.MatchString(before) && !ofMaster.MatchString(before) && !figuresOf.MatchString(before)
}
