package ingest

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	months = []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}
	// Month names in French and German that do not start as the English ones do.
	foreignMonths = map[string]time.Month{"fév": 2, "fev": 2, "mär": 3, "avr": 4, "mai": 5, "juin": 6, "juil": 7, "aoû": 8, "aou": 8, "okt": 10, "déc": 12, "dez": 12}
	zoneHours     = map[string]int{
		"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8, "ast": -4, "adt": -3,
		"bst": 1, "cet": 1, "met": 1, "cest": 2, "mest": 2, "eet": 2, "eest": 3, "msk": 3, "msd": 4, "jst": 9, "nzst": 12, "nzdt": 13,
		"eastern": -5, "central": -6, "mountain": -7, "pacific": -8,
	}
	clockTime = regexp.MustCompile(`(\d{1,2}):(\d\d)(?::(\d\d))?(?:\.\d+)?(?: ?([ap])m\b)? *(?:gmt|utc)?(?:([-+])(\d{1,2}?)[-:.]?(\d\d)?\b|(0\d)([03]0)\b)?`)
	isoDate   = regexp.MustCompile(`(\d{4})-(\d\d)-(\d\d)t?`)
)

// parseDate reads a date in any order that mail has it in. It returns the zero time if the day is not certain.
func parseDate(field string) time.Time {
	const longest = 1000
	field, _, _ = strings.Cut(strings.TrimSpace(field[:min(len(field), longest)]), " (")
	if field == "" {
		return time.Time{}
	}
	// net/mail, which go-message calls for a date, takes most named zones for UTC.
	if t, err := time.Parse("Mon, 2 Jan 2006 15:04:05 -0700", field); err == nil {
		if _, offset := t.Zone(); max(offset, -offset) <= 14*3600 && isMailYear(t.Year()) {
			return t.UTC()
		}
	}
	field = strings.ToLower(field)
	var year, day int
	var month time.Month
	if m := isoDate.FindStringSubmatch(field); m != nil {
		year, month, day = number(m[1]), time.Month(number(m[2])), number(m[3])
		field = strings.Replace(field, m[0], " ", 1)
	}
	clock, offset := time.Duration(0), 0
	if m := clockTime.FindStringSubmatch(field); m != nil {
		clock, offset = readClock(m)
		field = strings.Replace(field, m[0], " ", 1)
	}
	numeric := offset != 0 // then a zone's name only repeats it
	for _, word := range strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(" ,.-/\t\r\n", r) }) {
		switch n := number(word); {
		case monthNamed(word) != 0:
			month = monthNamed(word) // the last, since "mar." is also a French Tuesday
		case zoneHours[word] != 0 && offset == 0:
			offset = zoneHours[word] * 3600
		case (word == "daylight" || word == "dst") && !numeric:
			offset += 3600
		case n > 0 && day == 0 && len(word) <= 2:
			day = n
		case year == 0 && (n > 0 || word == "00"):
			year = fullYear(n)
		}
	}
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	if !isMailYear(year) || date.Month() != month || date.Day() != day {
		return time.Time{}
	}
	return date.Add(clock - time.Duration(offset)*time.Second)
}

// isMailYear leaves out 1970, which is what a clock that was never set gives.
func isMailYear(year int) bool { return year > 1970 && year <= 2200 }

func readClock(m []string) (clock time.Duration, offset int) {
	hour := number(m[1])
	if hour > 24 || number(m[2]) > 59 {
		return 0, 0
	}
	if m[4] != "" {
		hour = hour%12 + map[string]int{"p": 12}[m[4]]
	}
	offset = number(m[6]+m[8])*3600 + number(m[7]+m[9])*60
	if offset > 14*3600 {
		offset = 0
	}
	if m[5] == "-" {
		offset = -offset
	}
	return time.Duration(hour*3600+number(m[2])*60+number(m[3])) * time.Second, offset
}

func monthNamed(word string) time.Month {
	for prefix, month := range foreignMonths {
		if strings.HasPrefix(word, prefix) {
			return month
		}
	}
	return time.Month(1 + slices.IndexFunc(months, func(m string) bool { return strings.HasPrefix(word, m) }))
}

func fullYear(n int) int {
	switch {
	case n < 70:
		return 2000 + n
	case n < 200: // 100 is what some clients made of 2000
		return 1900 + n
	}
	return n
}

// number returns the value of some digits, or 0.
func number(s string) int {
	n, err := strconv.Atoi(s)
	if err != nil {
		return 0
	}
	return n
}

// sentAt returns when a mail was sent. A Date that is missing, or well after the mail was received, gives way.
func (h *head) sentAt(envelope string) time.Time {
	sent := parseDate(cmp.Or(h.get("Date"), h.get("Sent")))
	var received time.Time
	if hops := h.Values("Received"); len(hops) > 0 {
		earliest := hops[len(hops)-1]
		received = parseDate(earliest[strings.LastIndexByte(earliest, ';')+1:])
	}
	if !received.IsZero() && (sent.IsZero() || sent.Sub(received) > 48*time.Hour || sent.Year() < 1985) {
		return received
	}
	if !sent.IsZero() {
		return sent
	}
	// An envelope from "nobody" has the time of the download.
	if words := strings.Fields(envelope); len(words) > 6 && words[1] != "nobody" && !isPatchEnvelope([]byte(envelope)) {
		return parseDate(strings.Join(words[len(words)-5:], " "))
	}
	return sent
}
