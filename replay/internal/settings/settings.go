// Package settings knows which server settings are harmless to take from a mail, and what old ones are called today.
package settings

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Use is what a replay does with a setting.
type Use string

// The uses, which settings.tsv explains.
const (
	Apply  Use = "apply"
	Ignore Use = "ignore"
	Trust  Use = "trust"
)

type setting struct {
	use   Use
	later string
}

//go:embed settings.tsv
var table string

var known = sync.OnceValue(func() map[string]setting {
	all := map[string]setting{}
	for line := range strings.Lines(table) {
		if f := append(strings.Split(strings.TrimSpace(line), "\t"), "", ""); line[0] != '#' {
			all[f[0]] = setting{Use(f[1]), f[2]}
		}
	}
	return all
})

// Known reports whether the table lists a name.
func Known(name string) bool { return known()[name].use != "" }

var plainValue = regexp.MustCompile(`^-?[\w. ]{1,40}$|^\w{1,10}\.UTF-8(@\w{1,20})?$`)

// UseOf says what to do with a setting. A harmless name with an odd value is not harmless.
func UseOf(name, value string) Use {
	use := known()[name].use
	if use == "" || use == Apply && !plainValue.MatchString(value) {
		return Trust
	}
	return use
}

// A Spelling is a setting under one of its names.
type Spelling struct{ Name, Value string }

// OtherNames returns the setting that took the place of one that was renamed or removed, and the one whose place it took.
// One that took the place of several stands for none of them.
func OtherNames(name, value string) (others []Spelling) {
	later, unit, scaled := strings.Cut(known()[name].later, "*")
	if count, err := strconv.ParseInt(value, 10, 32); scaled && err == nil {
		others = append(others, Spelling{later, fmt.Sprintf("%dMB", count*Bytes("", unit)>>20)})
	} else if !scaled && later != "" {
		others = append(others, Spelling{later, value})
	}
	var earlier []Spelling
	for old, s := range known() {
		switch later, unit, scaled := strings.Cut(s.later, "*"); {
		case later != name:
		case !scaled:
			earlier = append(earlier, Spelling{old, value})
		case strings.HasSuffix(value, "B"): // a bare number's unit is not the same in every version
			earlier = append(earlier, Spelling{old, strconv.FormatInt(max(1, Bytes(name, value)/Bytes("", unit)), 10)})
		}
	}
	if len(earlier) == 1 {
		others = append(others, earlier...)
	}
	return others
}

// walSizeInMB is when max_wal_size and min_wal_size ceased to count segments of 16 MB.
var walSizeInMB = time.Date(2017, 4, 4, 0, 0, 0, 0, time.UTC)

// WithUnit gives a bare number the unit that it had when a mail was sent, for the settings whose unit has changed.
func WithUnit(name, value string, sent time.Time) string {
	count, err := strconv.ParseInt(value, 10, 32)
	if err != nil || name != "max_wal_size" && name != "min_wal_size" {
		return value
	}
	if !sent.IsZero() && sent.Before(walSizeInMB) {
		count *= 16
	}
	return fmt.Sprintf("%dMB", count)
}

// UnitBytes returns the size of a unit as pg_settings names it, or 0 if it is none of memory.
func UnitBytes(unit string) int64 {
	if !strings.HasSuffix(unit, "B") || unit == "B" {
		return 0
	}
	return max(Bytes("", unit), Bytes("", "1"+strings.TrimLeft(unit, "0123456789")))
}

// Same reports whether two spellings of a value mean the same.
func Same(a, b string) bool {
	truth := map[string]string{"true": "on", "yes": "on", "1": "on", "false": "off", "no": "off", "0": "off"}
	a, b = strings.ToLower(a), strings.ToLower(b)
	return cmp.Or(truth[a], a) == cmp.Or(truth[b], b) || Bytes("", a) > 0 && Bytes("", a) == Bytes("", b)
}

var size = regexp.MustCompile(`(?i)^(\d+(?:\.\d+)?) ?([kmgt]?)i?b?$`)

// Bytes returns the amount of memory that a value stands for, or 0 if it is none.
func Bytes(name, value string) int64 {
	m := size.FindStringSubmatch(value)
	if m == nil {
		return 0
	}
	n, _ := strconv.ParseFloat(m[1], 64) // it matched
	switch {
	case m[2] != "":
		n *= float64(int64(1) << (10 * (1 + strings.Index("kmgt", strings.ToLower(m[2])))))
	case strings.HasSuffix(name, "_buffers"):
		n *= 8192
	default:
		n *= 1024
	}
	return int64(min(n, 1<<60))
}

// Normal spells a value as the server wants it: mail has 8gb and 1G for 8GB and 1GB.
func Normal(value string) string {
	if m := size.FindStringSubmatch(value); m != nil && m[2] != "" && !strings.HasSuffix(value, "m") {
		return m[1] + strings.Replace(strings.ToUpper(m[2]), "K", "k", 1) + "B"
	}
	switch strings.ToLower(value) {
	case "enabled":
		return "on"
	case "disabled":
		return "off"
	}
	return value
}
