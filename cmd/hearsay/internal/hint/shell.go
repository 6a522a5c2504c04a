package hint

import (
	"regexp"
	"strings"
)

var plain = regexp.MustCompile(`^[\w./@+:,-][\w./@+:,=~%-]*$`)

// A backslash stands outside the quotes too, since fish gives it a meaning within them.
var escapes = strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`)

// Word quotes text for the shell, if it needs that.
func Word(text string) string {
	if plain.MatchString(text) {
		return text
	}
	return "'" + escapes.Replace(text) + "'"
}

// Argument is [Word] for a command's last word, which must not be taken for a flag.
func Argument(text string) string {
	if strings.HasPrefix(text, "-") {
		return "-- " + Word(text)
	}
	return Word(text)
}

var password = regexp.MustCompile(`://[^:/@\s]*:\S*@|password=`)

// Flag returns a flag with its value or, if that holds a password, with the variable of the flag's name.
func Flag(name, value string) string {
	if password.MatchString(value) {
		return variable(name)
	}
	return "--" + name + " " + Word(value)
}

func variable(flag string) string {
	return "--" + flag + ` "$` + strings.ToUpper(strings.ReplaceAll(flag, "-", "_")) + `"`
}
