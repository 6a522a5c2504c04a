package render

import "github.com/hearsay/hearsay/warehouse"

// Views writes views with the meaning of each column.
func (t *Terminal) Views(views []warehouse.View, markdown bool) {
	for i, v := range views {
		if i > 0 {
			t.Printf("\n")
		}
		if markdown {
			t.Printf("### %s\n\n%s\n\n| Column | Type | Meaning |\n|---|---|---|\n", v.Name, v.Meaning)
			for _, c := range v.Columns {
				t.Printf("| `%s` | %s | %s |\n", c.Name, c.Type, c.Meaning)
			}
			continue
		}
		t.wrapped(t.styled(bold, v.Name)+": ", len(v.Name)+2, v.Meaning)
		t.Table(Table{
			Heads: []string{"column", "type", "meaning"}, Right: make([]bool, 3),
			Rows: each(v.Columns, func(_ int, c warehouse.Column) []string { return []string{c.Name, c.Type, c.Meaning} }),
		}, "  ", 0)
	}
}
