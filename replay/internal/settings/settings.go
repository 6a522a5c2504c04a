// Package settings knows which server settings are harmless to take from a mail, and what old ones are called today.
package settings

import (
	_ "embed"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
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
	use         Use
	first, last int
	later       string
}

//go:embed settings.tsv
var table string

var known = sync.OnceValue(func() map[string]setting {
	all := map[string]setting{}
	for line := range strings.Lines(table) {
		if f := append(strings.Split(strings.TrimSpace(line), "\t"), "", ""); line[0] != '#' {
			first, _ := strconv.Atoi(f[2])
			last, _ := strconv.Atoi(f[3]) // 0 while it lasts
			all[f[0]] = setting{Use(f[1]), first, last, f[4]}
		}
	}
	return all
})

// Known reports whether the table lists a name.
func Known(name string) bool { return known()[name].use != "" }

var plainValue = regexp.MustCompile(`^-?[\w. ]{1,40}$`)

// UseOf says what to do with a setting. A harmless name with an odd value is not harmless.
func UseOf(name, value string) Use {
	use := known()[name].use
	if use == "" || use == Apply && !plainValue.MatchString(value) {
		return Trust
	}
	return use
}

// Translate returns a setting as a server of a major version takes it, and a note if that differs.
// The name is empty if the server has nothing like it.
func Translate(name, value string, major int) (newName, newValue, note string) {
	s, listed := known()[name]
	switch {
	case name == "wal_level" && major >= 906 && (value == "archive" || value == "hot_standby"):
		return name, "replica", fmt.Sprintf("wal_level = %s is now replica", value)
	case !listed || major >= s.first && (s.last == 0 || major <= s.last):
		return name, value, ""
	case major < s.first || s.later == "":
		return "", "", fmt.Sprintf("%s is left out: PostgreSQL %s does not have it", name, VersionName(major))
	}
	newName, size, scaled := strings.Cut(s.later, "*")
	if newValue = value; scaled {
		count, err := strconv.ParseInt(value, 10, 32)
		if err != nil {
			return "", "", fmt.Sprintf("%s = %s is left out: it is not a number", name, value)
		}
		newValue = fmt.Sprintf("%dMB", count*Bytes("", size)>>20)
	}
	return newName, newValue, fmt.Sprintf("%s = %s is translated to %s = %s", name, value, newName, newValue)
}

// VersionName writes a major version as people do.
func VersionName(major int) string {
	if major >= 1000 {
		return strconv.Itoa(major / 100)
	}
	return fmt.Sprintf("%d.%d", major/100, major%100)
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
