// Package period reads the dates that bound a listing. They are in UTC, as the warehouse's are.
package period

import (
	"errors"
	"strconv"
	"time"
)

// Forms says what may be typed.
const Forms = "2024-03-01, 2024-03, 2024, or 7d or 2w ago"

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

func parse(text string, now time.Time) (start, end time.Time, _ error) {
	if t, err := time.Parse("2006-1-2", text); err == nil {
		return t, t.AddDate(0, 0, 1), nil
	}
	if t, err := time.Parse("2006-1", text); err == nil {
		return t, t.AddDate(0, 1, 0), nil
	}
	if t, err := time.Parse("2006", text); err == nil {
		return t, t.AddDate(1, 0, 0), nil
	}
	if last := len(text) - 1; last > 0 {
		days := map[byte]int{'d': 1, 'w': 7}[text[last]]
		if n, err := strconv.ParseUint(text[:last], 10, 16); err == nil && days > 0 {
			t := now.UTC().Truncate(24*time.Hour).AddDate(0, 0, -int(n)*days)
			return t, t.AddDate(0, 0, 1), nil
		}
	}
	return start, end, errors.New("a date is written as " + Forms)
}
