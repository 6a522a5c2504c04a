package rows

import (
	"database/sql"
	"regexp"
	"slices"
)

// parameter also matches the quotes and comments, so that a $ within one is passed over.
var parameter = regexp.MustCompile(`'[^']*'|"[^"]*"|--.*|(?s:/\*.*?\*/|\$\w*\$.*?\$\w*\$)|\$([a-zA-Z]\w*)`)

// Parameters returns the names that a query uses as $name.
func Parameters(query string) (names []string) {
	for _, m := range parameter.FindAllStringSubmatch(query, -1) {
		if m[1] != "" {
			names = append(names, m[1])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Arguments returns a value for each of a query's parameters. One that has none is null.
func Arguments(query string, values map[string]string) (args []any) {
	for _, name := range Parameters(query) {
		if values[name] == "" {
			args = append(args, sql.Named(name, nil))
		} else {
			args = append(args, sql.Named(name, values[name]))
		}
	}
	return args
}
