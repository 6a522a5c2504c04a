package vocab

import _ "embed"

//go:embed settings.txt
var settingList string

func (d dictionary) indexSettings() {
	for _, name := range records(settingList) {
		d.word(name).Setting = true
	}
}

// IsSetting reports whether a lower-case word names a setting of some PostgreSQL version.
func IsSetting(word string) bool {
	w := known[word]
	return w != nil && w.Setting
}
