package rows

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/warehouse"
)

var describing = regexp.MustCompile(`^\s*\\d[tv]?\+?(?:\s+"?(\w+)"?)?[\s;]*$`)

// IsDescribe reports whether a query is psql's \d, \dt or \dv, with or without a name.
func IsDescribe(query string) bool { return describing.MatchString(query) }

// Describe answers such a query with the views, or the columns of the one that it names.
func Describe(views []warehouse.View, query string) (*Answer, error) {
	name := strings.ToLower(describing.FindStringSubmatch(query)[1])
	if name == "" {
		a := &Answer{Columns: []warehouse.Column{{Name: "view"}, {Name: "one_row_is"}}}
		for _, v := range views {
			a.Rows = append(a.Rows, []any{v.Name, v.Meaning})
		}
		return a, nil
	}
	i := slices.IndexFunc(views, func(v warehouse.View) bool { return v.Name == name })
	if i < 0 {
		return nil, fmt.Errorf(`there is no view %s; \d lists them`, name)
	}
	a := &Answer{Columns: []warehouse.Column{{Name: "column"}, {Name: "type"}, {Name: "meaning"}}}
	for _, c := range views[i].Columns {
		a.Rows = append(a.Rows, []any{c.Name, c.Type, c.Meaning})
	}
	return a, nil
}
