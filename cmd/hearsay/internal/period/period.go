// Package period reads the dates that bound a listing. They are in UTC, as the warehouse's are.
package period

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Forms says what may be typed.
const Forms = "2024-03-01, 2024-03, March 2024, 2024, or 7d or 2w ago"

// Start returns the first moment of a day, a month or a year.
func Start(text string, now time.Time) (time.Time, error) {
	start, _, err := parse(text, now)
	return start, err
}

// End returns the first moment after a day, a month or a year.
func End(text string, now time.Time) (time.Time, error) {
	_, end, err := parse(text, now)
	return end, err
}

// A span is how long a period is.
type span struct{ years, months, days int }

// layouts has the ways to write a day, a month and a year, once [separators] are spaces.
var layouts = map[span][]string{
	{days: 1}:   {"2006 1 2", "2 January 2006", "2 Jan 2006", "January 2 2006", "Jan 2 2006", "2006 Jan 2", "20060102"},
	{months: 1}: {"2006 1", "1 2006", "January 2006", "Jan 2006", "2006 January", "2006 Jan"},
	{years: 1}:  {"2006"},
}

// units has what may follow a count. A bare m might be minutes.
var units = map[string]span{
	"d": {days: 1}, "day": {days: 1}, "w": {days: 7}, "week": {days: 7}, "month": {months: 1}, "y": {years: 1}, "year": {years: 1},
}

var (
	separators = regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b[\s,]*(?:of )?|\b(sep)t\b[\s,./-]*|[\s,./-]+`)
	ago        = regexp.MustCompile(`^(\d{1,5}) ?([a-z]+?)s?(?: ago)?$`)
	yearLast   = regexp.MustCompile(`^\d\d? \d\d? \d{2,4}$`)
	yearFirst  = regexp.MustCompile(`^\d{4} \d\d?(?: \d\d?)?$`)
)

func parse(text string, now time.Time) (start, end time.Time, _ error) {
	words := strings.TrimSpace(separators.ReplaceAllString(strings.ToLower(text), "$1$2 "))
	for length, ways := range layouts {
		for _, layout := range ways {
			if t, err := time.Parse(layout, words); err == nil {
				return t, t.AddDate(length.years, length.months, length.days), nil
			}
		}
	}
	switch m := ago.FindStringSubmatch(words); {
	case m != nil && units[m[2]] != span{}:
		n, _ := strconv.Atoi(m[1]) // it matched
		unit := units[m[2]]
		t := now.UTC().Truncate(24*time.Hour).AddDate(-n*unit.years, -n*unit.months, -n*unit.days)
		return t, t.AddDate(0, 0, 1), nil
	case yearLast.MatchString(words):
		return start, end, errors.New("either the day or the month may come first there; a date is written as " + Forms)
	case yearFirst.MatchString(words):
		return start, end, errors.New("the calendar has no such day or month; a date is written as " + Forms)
	}
	return start, end, errors.New("a date is written as " + Forms)
}
