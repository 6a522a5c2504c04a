// Package phrase puts numbers into words, the same way in verdicts, replays and pages.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
)

// Figure writes a value with no more digits than a reader needs.
func Figure(v float64) string {
	if v >= 1000 {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', 4, 64), 64) // it was just formatted
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Percent writes a ratio as a change.
func Percent(ratio float64) string { return fmt.Sprintf("%+.1f%%", (ratio-1)*100) }

// Count writes a number of things.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Options writes a command's options on one line. A value with a space in it is quoted.
func Options(options []string) string {
	words := make([]string, len(options))
	for i, option := range options {
		if name, value, _ := strings.Cut(option, "="); strings.Contains(value, " ") {
			option = name + "='" + value + "'"
		}
		words[i] = option
	}
	return strings.Join(words, " ")
}
