package prose

import (
	"testing"
	"time"
)

func TestDayOf(t *testing.T) {
	written := time.Date(2010, 2, 10, 0, 0, 0, 0, time.UTC)
	for date, want := range map[string]string{
		"1/25": "2010-01-25", "25/1": "2010-01-25", "12/30": "2009-12-30", "2/2": "2010-02-02", "2/9": "2010-02-09", "9/14/07": "2007-09-14",
		"Sept. 3rd": "2009-09-03", "3 of March 2008": "2008-03-03", "4.3.2008": "2008-03-04", "1999-06-01": "1999-06-01",
		"1/2": "", "5/6": "", "2/30": "", "14/14": "", "2011-01-01": "",
	} {
		got := ""
		if day := dayOf(date, written); !day.IsZero() {
			got = day.Format(time.DateOnly)
		}
		if got != want {
			t.Errorf("%s is %q, not %q", date, got, want)
		}
	}
	if day := dayOf("1/25", time.Time{}); !day.IsZero() {
		t.Errorf("nothing tells the year of %s", day)
	}
}
