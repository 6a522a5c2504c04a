package prose

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser"
)

// A Snapshot is a build that a mail gives by the day of its source: "HEAD as of May 3".
type Snapshot struct {
	Day time.Time
	parser.Span
	lead string // the words before the date, which may say whose it is
}

const (
	aMonth = `(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?`
	aDay   = `\d\d?(?:st|nd|rd|th)?`
	aDate  = `(\d{4}-\d\d-\d\d|\d\d?/\d\d?(?:/\d{4}|/\d\d)?|\d\d?\.\d\d?\.\d{4}|(?:` + aMonth + ` ` + aDay + `|` + aDay + ` (?:of )?` + aMonth + `)(?:,? \d{4})?)(?:$|[^\w/%])`
)

var (
	datedSource = pattern.MustCompile(`(?i)\b(?:cvs|git|head|master|tip|trunk|snapshot|checkout|checked out|sources?|tree|build|\d+(?:\.\d)? ?dev(?:el)?)\b,? \(?` +
		`(?:dated|as of|as at|from|of|pulled on|checked out on) ` + aDate)
	// attribution is the line above a quotation.
	attribution = pattern.MustCompile(`(?im)^On (?:[a-z]{3,9},? )?` + aDate + `.*(?:\n.*)?wrote:`)
	// notTested is a sentence that gives a tree's date for another reason.
	notTested = pattern.MustCompile(`(?i)\b(since|until|introduc\w+|broke\w*|fail\w*|crash\w*|earlier|previous\w*)\b`)
	lacking   = pattern.MustCompile(`(?i)\b(no|not|non|without|w/o|pre|before|old|unpatched|baseline)\b`)
	figure    = pattern.MustCompile(`\d+`)
	monthName = pattern.MustCompile(`(?i)` + aMonth)
)

// Snapshots returns the dated builds of two variants. The candidate's is zero if the mail gives one for both,
// and both are if there is any doubt of whose a date is.
func (t *Text) Snapshots(quoted bool, baseline, candidate string) (a, b Snapshot) {
	all := t.snapshots(quoted)
	isOf := func(s Snapshot, own, other string) bool {
		if lacking.MatchString(own) != lacking.MatchString(other) {
			return lacking.MatchString(own) == lacking.MatchString(s.lead)
		}
		return Names(s.lead, own) && !Names(s.lead, other)
	}
	switch {
	case len(all) == 1:
		return all[0], b
	case len(all) != 2:
	case isOf(all[0], baseline, candidate) && isOf(all[1], candidate, baseline):
		return all[0], all[1]
	case isOf(all[1], baseline, candidate) && isOf(all[0], candidate, baseline):
		return all[1], all[0]
	}
	return a, b
}

// snapshots returns one for each day that is given, or none if one of them cannot be told.
func (t *Text) snapshots(quoted bool) (all []Snapshot) {
	for _, s := range t.sentences(quoted) {
		from := 0
		for _, m := range datedSource.FindAllStringSubmatchIndex(s.Text, 10) {
			if isUnreal(s.Text) || notTested.MatchString(s.Text) {
				break
			}
			day := dayOf(s.Text[m[2]:m[3]], t.writtenBy())
			if day.IsZero() {
				return nil
			}
			if !slices.ContainsFunc(all, func(o Snapshot) bool { return o.Day.Equal(day) }) {
				all = append(all, Snapshot{day, s.Span, s.Text[from:m[2]]})
			}
			from = m[3]
		}
	}
	return all
}

// writtenBy returns a time soon after the mail was written, or zero. One that was saved without its headers
// is taken to come within a month of the mail that it answers.
func (t *Text) writtenBy() time.Time {
	if !t.sent.IsZero() {
		return t.sent.AddDate(0, 0, 1) // the writer's day may have begun before ours
	}
	if m := attribution.FindStringSubmatch(t.mail.Body); m != nil {
		if days := readings(m[1], time.Time{}); len(days) == 1 {
			return days[0].AddDate(0, 1, 0)
		}
	}
	return time.Time{}
}

// dayOf returns the day that a date stands for in a mail, or zero. Of 3/4, only a reading that is alone in being recent counts.
func dayOf(date string, writtenBy time.Time) time.Time {
	days := readings(date, writtenBy)
	if len(days) > 1 {
		days = slices.DeleteFunc(days, func(day time.Time) bool { return day.Before(writtenBy.AddDate(0, -3, 0)) })
	}
	if len(days) != 1 {
		return time.Time{}
	}
	return days[0]
}

// readings returns the days that a date can mean, up to a time if that is known. Without a year it means the last such day.
func readings(date string, latest time.Time) (days []time.Time) {
	var n []int
	for _, digits := range figure.FindAllString(date, 3) {
		value, _ := strconv.Atoi(digits) // there are at most four
		n = append(n, value)
	}
	var orders [][]int // month, day and any year
	switch name := monthName.FindString(date); {
	case name != "":
		named, _ := time.Parse("Jan", name[:3]) // it matched
		orders = [][]int{append([]int{int(named.Month())}, n...)}
	case strings.Contains(date, "-"):
		orders = [][]int{{n[1], n[2], n[0]}}
	case strings.Contains(date, ".") || n[0] == n[1]:
		orders = [][]int{append([]int{n[1], n[0]}, n[2:]...)}
	default:
		orders = [][]int{n, append([]int{n[1], n[0]}, n[2:]...)}
	}
	for _, order := range orders {
		for _, year := range yearsOf(order[2:], latest) {
			day := time.Date(year, time.Month(order[0]), order[1], 0, 0, 0, 0, time.UTC)
			if exists := int(day.Month()) == order[0] && day.Day() == order[1]; exists && (latest.IsZero() || !day.After(latest)) {
				days = append(days, day)
				break
			}
		}
	}
	return days
}

// yearsOf returns the years that a date may be in, the likelier first.
func yearsOf(given []int, latest time.Time) []int {
	const firstOfLastCentury = 95 // no mail is older
	switch {
	case len(given) == 0 && latest.IsZero():
		return nil
	case len(given) == 0:
		return []int{latest.Year(), latest.Year() - 1}
	case given[0] < firstOfLastCentury:
		return []int{2000 + given[0]}
	case given[0] < 100:
		return []int{1900 + given[0]}
	}
	return given
}
