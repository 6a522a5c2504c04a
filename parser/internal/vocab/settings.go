package vocab

import _ "embed"

//go:embed settings.txt
var settingList string

var settings = func() map[string]bool {
	names := map[string]bool{}
	for _, name := range records(settingList) {
		names[name] = true
	}
	return names
}()

// IsSetting reports whether a lower-case word names a setting of some PostgreSQL version.
func IsSetting(word string) bool { return settings[word] }
