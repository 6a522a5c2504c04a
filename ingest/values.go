package ingest

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A sheet's number is written from its value, in one form whatever its format and its author's locale.
// What it displays may be rounded, wrapped at the hour, or grouped in a way that reads as another number.

// numberText writes a value with at least some decimals, which say how finely it was measured.
func numberText(value float64, decimals int) string {
	if value != math.Trunc(value) { // ten digits leave out the noise of a formula
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 10, 64), 64) // it was just written
	}
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if _, fraction, _ := strings.Cut(text, "."); len(fraction) < decimals {
		text = strconv.FormatFloat(value, 'f', min(decimals, 10), 64)
	}
	if likeThousands.MatchString(text) {
		text += "0"
	}
	return text
}

// likeThousands is a decimal such as 1.113, which a reader of the text could take for 1113.
var likeThousands = regexp.MustCompile(`^-?[1-9]\d{0,2}\.\d{3}$`)

// durationText writes seconds as h:mm:ss, to the millisecond.
func durationText(seconds float64) string {
	const longest = 1000 * 3600 // more hours would not read as a clock
	if seconds < 0 || seconds >= longest {
		return numberText(seconds, 0) + " s"
	}
	ms := int64(math.Round(seconds * 1000))
	fraction := strings.TrimRight(fmt.Sprintf(".%03d", ms%1000), ".0")
	return fmt.Sprintf("%d:%02d:%02d%s", ms/3_600_000, ms/60_000%60, ms/1000%60, fraction)
}

func dateText(t time.Time) string {
	return strings.TrimSuffix(t.Round(time.Second).Format(time.DateTime), " 00:00:00")
}
