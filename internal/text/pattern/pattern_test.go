package pattern_test

import (
	"reflect"
	"regexp"
	"testing"

	"github.com/hearsay/hearsay/internal/text/pattern"
)

func FuzzAgreesWithRegexp(f *testing.F) {
	for _, expr := range []string{`\b(?:tpc[ _-]?c|dbt-?2)\b`, `(?i)(\d+) (?:v?cpus?|cores?)`, `a(?:bc)?d|e*`, `^set (\w+)`, `(?i)disk|é`, `(?:ab)+C`} {
		for _, text := range []string{"", "ran tpc-c and dbt2", "8 vCPUs, 4 Cores", "ad abcd", "set x", "DIſK É", "ababC abc"} {
			f.Add(expr, text)
		}
	}
	f.Fuzz(func(t *testing.T, expr, text string) {
		want, err := regexp.Compile(expr)
		if err != nil {
			return
		}
		got := pattern.MustCompile(expr)
		if got.MatchString(text) != want.MatchString(text) || got.FindString(text) != want.FindString(text) ||
			!reflect.DeepEqual(got.FindStringSubmatch(text), want.FindStringSubmatch(text)) ||
			!reflect.DeepEqual(got.FindAllString(text, -1), want.FindAllString(text, -1)) ||
			!reflect.DeepEqual(got.FindAllStringSubmatchIndex(text, -1), want.FindAllStringSubmatchIndex(text, -1)) {
			t.Errorf("%q differs on %q", expr, text)
		}
	})
}
