package period_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/period"
)

var now = time.Date(2024, 3, 15, 12, 0, 0, 0, time.UTC)

func TestDatesAsPeopleWriteThem(t *testing.T) {
	for want, texts := range map[string][]string{
		"2020-03-01 2020-04-01": {"2020-03", "March 2020", "mar 2020", "Mar. 2020", " MARCH, 2020 ", "2020/3", "03/2020", "2020 March"},
		"2020-09-02 2020-09-03": {"2020-09-02", "2020/9/2", "2 Sept 2020", "September 2nd, 2020", "2nd of September 2020", "02-Sep-2020", "20200902"},
		"2020-08-01 2020-08-02": {"1st August 2020"},
		"2020-01-01 2021-01-01": {"2020"},
		"2024-03-01 2024-03-02": {"14d", "2w", "2w ago", "2 weeks ago", "14 days"},
		"2023-03-15 2023-03-16": {"1y", "12 months ago"},
	} {
		for _, text := range texts {
			start, err := period.Start(text, now)
			end, _ := period.End(text, now)
			if got := start.Format(time.DateOnly) + " " + end.Format(time.DateOnly); got != want || err != nil {
				t.Errorf("%q is %s, want %s (%v)", text, got, want, err)
			}
		}
	}
	for text, why := range map[string]string{
		"03/04/2020": "may come first", "2020-02-30": "no such day", "2020-13": "no such day or month", "March": "is written as", "3m": "is written as", "": "is written as",
	} {
		if _, err := period.Start(text, now); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%q: %v, want %q", text, err, why)
		}
	}
}

func FuzzAPeriodEndsAfterItStarts(f *testing.F) {
	f.Add("March 2nd, 2020")
	f.Fuzz(func(t *testing.T, text string) {
		start, err := period.Start(text, now)
		if end, _ := period.End(text, now); err == nil && !start.Before(end) {
			t.Errorf("%q is from %v to %v", text, start, end)
		}
	})
}
