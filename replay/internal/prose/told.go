package prose

import (
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

var (
	// maybeSetting is a word that can be a setting's name.
	maybeSetting = pattern.MustCompile(`(?i)\b([a-z]+(_[a-z]+)+|fsync|jit|autovacuum|geqo)\b`)
	valueAfter   = pattern.MustCompile(`(?i)^ ?(?:(?:was|were|is|are|been|set|turned|switched|raised|lowered|increased|reduced|bumped|up|to|at|of|=|:) ?)*'?` + aValue + `(?:$|[^\w%-])`)
	valueBefore  = pattern.MustCompile(`(?i)\b(\d+ ?[kmgt]b|disabl(?:ed|ing)|enabl(?:ed|ing)|(?:turn|switch)(?:ed|ing) (?:off|on)) (?:of )?$`)
)

const aValue = `(\d+(?:\.\d+)? ?(?:[kmgt]b|ms|min|s)?|off|on|disabled|enabled)`

// onSomething is the word "on" where it is no value.
var onSomething = pattern.MustCompile(`(?i)^ on (the|a|an|this|that|my|our|it|each|every|all|\w+_\w+)\b`)

// settingsTold returns the settings that a sentence names, each with the value that it gives, if any.
func settingsTold(sentence string) (told []parser.Setting) {
	sentence = withNames(sentence)
	for _, at := range maybeSetting.FindAllStringIndex(sentence, 20) {
		if name := strings.ToLower(sentence[at[0]:at[1]]); settings.Known(name) {
			told = append(told, parser.Setting{Name: name, Value: valueBeside(sentence[:at[0]], sentence[at[1]:])})
		}
	}
	return told
}

// valueBeside returns the value that the words around a setting's name give it, or "".
func valueBeside(before, after string) (value string) {
	if m := valueAfter.FindStringSubmatch(after); m != nil && !onSomething.MatchString(after) {
		value = m[1]
	}
	if m := valueBefore.FindStringSubmatch(before); m != nil && (value == "" || value == "on") {
		value = m[1]
	}
	switch lower := strings.ToLower(value); {
	case strings.HasPrefix(lower, "disabl"), strings.HasSuffix(lower, "off"):
		return "off"
	case strings.HasPrefix(lower, "enabl"), strings.HasSuffix(lower, "on"):
		return "on"
	}
	return strings.ReplaceAll(value, " ", "")
}

// forSome is a sentence that may be about only some of the runs, or about others.
var forSome = pattern.MustCompile(`(?i)\b(also|instead|tried|when|unless|versus|vs|and without|default|even|only|second|another|again|otherwise|except)\b`)

// remark is a short one in brackets, which does not take back the rest of its sentence.
var remark = pattern.MustCompile(`\([a-z ]{1,20}\)`)

// SettingsInWords returns the harmless settings that the sentences above the figures give one value, and that are not among
// those which the parser found: "I turned off JIT". One in any doubt is left to [Text.Unused].
func (t *Text) SettingsInWords(first *parser.Result) []parser.Setting {
	var sure []parser.Setting
	doubted := map[string]bool{}
	all := t.sentences(first.Quoted)
	from, _ := t.near(all, first)
	for _, s := range all {
		stated := remark.ReplaceAllString(s.Text, "")
		plain := s.Start <= first.Start && !supposing.MatchString(stated) && !forSome.MatchString(s.Text) && !ofCode.MatchString(s.Text) && !t.isClaim(s)
		for _, told := range settingsTold(s.Text) {
			other := slices.ContainsFunc(sure, func(o parser.Setting) bool { return o.Name == told.Name && o.Value != told.Value })
			switch told.Source = (parser.Source{Span: s.Span, Quoted: first.Quoted}); {
			case told.Value == "":
			case !plain || other || s.paragraph < from && !isOfTest(s.Text) || !takes(told):
				doubted[told.Name] = true
			default:
				sure = append(sure, told)
			}
		}
	}
	return slices.DeleteFunc(sure, func(s parser.Setting) bool { return doubted[s.Name] || t.states(s.Name) })
}

// takes reports whether a value is of the sort that its setting has. A bare number may be a count of anything.
func takes(s parser.Setting) bool {
	isSwitch, isSize := s.Value == "on" || s.Value == "off", strings.HasSuffix(strings.ToLower(s.Value), "b")
	switch {
	case settings.UseOf(s.Name, s.Value) != settings.Apply:
		return false
	case sized.MatchString(s.Name):
		return isSize
	}
	return !isSize && isSwitch != counted.MatchString(s.Name)
}

var (
	sized   = pattern.MustCompile(`_(mem|buffers|size)$`)
	counted = pattern.MustCompile(`^(max|min)_|_(cost|limit|timeout|delay|target|workers|threshold|factor|concurrency|segments|siblings|naptime|age|after|level|method|mode)$`)
)

// ScaleInWords returns the scale that a mail gives, if it gives only one.
func (t *Text) ScaleInWords(quoted bool) (scale int) {
	for _, s := range t.sentences(quoted) {
		for _, at := range saysScale.FindAllStringIndex(s.Text, 10) {
			n := Scale(s.Text[at[0]:at[1]])
			if scale > 0 && n != scale || supposing.MatchString(s.Text) || moreNumbers.MatchString(s.Text[at[1]-1:]) {
				return 0
			}
			scale = n
		}
	}
	return scale
}

var moreNumbers = pattern.MustCompile(`^,? (and |or |to )?\d+(,| and| or|\.?$)`)

var (
	fullHash  = pattern.MustCompile(`\b[0-9a-f]{40}\b`)
	builtOn   = pattern.MustCompile(`(?i)\b(master|head|main|branch|base(d|line)?|on top of|against)\b`)
	ofAnother = pattern.MustCompile(`(?i)\b(introduc|revert|since|caus|bisect|regress|added|fixed|broke)|https?://\S*[0-9a-f]{40}`)
)

// BaseCommit returns the one commit that a sentence gives in full as what was built on, or "".
func (t *Text) BaseCommit(quoted bool) (commit string) {
	for _, s := range t.sentences(quoted) {
		for _, hash := range fullHash.FindAllString(s.Text, 10) {
			switch {
			case !builtOn.MatchString(s.Text) || ofAnother.MatchString(s.Text):
			case commit != "" && hash != commit:
				return ""
			default:
				commit = hash
			}
		}
	}
	return commit
}

var concurrency = pattern.MustCompile(`(?i)\b(concurren(t|cy)|contention|contended|scalab\w+|(many|more|multiple|numerous|high\w*( numbers? of)?|lots of) ` +
	`(clients?|connections?|backends|sessions|cores?|cpus)|(client|connection|core) counts?|(two|four|dual|multi|\d)[- ]?(sockets?|core)|numa)\b`)

// OfConcurrency reports whether a claim, its paragraph or its mail's subject speaks of many sessions at once.
func (t *Text) OfConcurrency(first *parser.Result, claim string) bool {
	all := t.sentences(first.Quoted)
	from, to := t.near(all, first)
	return concurrency.MatchString(t.mail.Subject+"\n"+claim) || slices.ContainsFunc(all, func(s Sentence) bool {
		return from <= s.paragraph && s.paragraph <= to && concurrency.MatchString(s.Text) && !t.isMachine(s)
	})
}

func (t *Text) isMachine(s Sentence) bool {
	return slices.ContainsFunc(t.mail.Parsed.Machines, func(m parser.Machine) bool { return s.overlaps(m.Span) })
}
