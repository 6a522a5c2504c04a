package warehouse

import (
	"context"
	"regexp"
)

// A View is one of the public views.
type View struct {
	Name    string   `json:"name"`
	Meaning string   `json:"meaning"`
	Columns []Column `json:"columns"`
}

var (
	documentedView   = regexp.MustCompile(`(?m)^-- (.+)\nCREATE OR REPLACE VIEW (\w+) AS SELECT.*\n((?: .*\n)+)`)
	documentedColumn = regexp.MustCompile(`(\w+),? -- (.+)`)
)

// Views describes the views that this version's warehouses have, from the comments in their definitions.
func Views(ctx context.Context) ([]View, error) {
	db, err := openDB(noExtensions)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	empty := &Warehouse{path: "memory", db: db}
	if err := empty.migrate(ctx); err != nil {
		return nil, err
	}
	var views []View
	for _, m := range documentedView.FindAllStringSubmatch(sqlFile("sql/views.sql"), -1) {
		v, meanings := View{Name: m[2], Meaning: m[1]}, map[string]string{}
		for _, column := range documentedColumn.FindAllStringSubmatch(m[3], -1) {
			meanings[column[1]] = column[2]
		}
		if v.Columns, err = empty.Query(ctx, "FROM "+v.Name+" LIMIT 0", nil); err != nil {
			return nil, err
		}
		for i, c := range v.Columns {
			v.Columns[i].Meaning = meanings[c.Name]
		}
		views = append(views, v)
	}
	return views, nil
}
