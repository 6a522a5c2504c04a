package locale

import (
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	for text, want := range map[string]string{
		"initdb --locale=de_DE.utf8 -D data":                                             "de_DE.UTF-8",
		"LANG=C.UTF-8 initdb":                                                            "C.UTF-8",
		"CREATE DATABASE d LC_COLLATE 'sv_SE' TEMPLATE template0;":                       "sv_SE.UTF-8",
		" lc_collate | en_GB.UTF-8\n lc_time | fr_FR.UTF-8":                              "en_GB.UTF-8",
		"The locale is POSIX.":                                                           "C",
		"In the C locale nothing changes; with en_US.UTF-8 it does, as with en_US.utf8.": "C en_US.UTF-8",

		`SELECT * FROM t ORDER BY s COLLATE "en_US.utf8"`:    "",
		"CREATE COLLATION mine (locale = 'de_DE.utf8');":     "",
		"The locale Code is in C. The collation my_id is ok": "",
	} {
		var got []string
		for _, m := range Find(text) {
			got = append(got, m.Name)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
