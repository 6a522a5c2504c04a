package driver

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/text/sqlscan"
	"github.com/hearsay/hearsay/replay/internal/script"
)

// Only pgbench can send to its sessions, so they are asked by a statement that fails with the answer.
const failWithFinding = "SELECT CAST('hearsay found ' || finding || ' there' AS int) FROM (%s) AS findings;\n"

var finding = regexp.MustCompile(`hearsay found (.*) there`)

func (p pgbench) probe(ctx context.Context, t Trial) (seen observed, err error) {
	for {
		asking := t.unthrottled()
		if asking.Scripts, err = t.askingScripts(); err != nil {
			return seen, err
		}
		seen.sawWrite, err = t.SeesWrite(ctx, func() error {
			_, err := p.run(ctx, asking, 1)
			return err
		})
		m := finding.FindStringSubmatch(fmt.Sprint(err))
		if m == nil {
			return seen, err
		}
		if err := t.Unmet(m[1]); err != nil {
			return seen, err
		}
	}
}

// askingScripts returns the scripts with the settings read back before each statement, and at their ends.
func (t Trial) askingScripts() ([]Script, error) {
	scripts := slices.Clone(t.Scripts)
	if t.Overridden(true) == "" {
		return scripts, nil
	}
	for i := range scripts {
		var text strings.Builder
		for _, s := range script.Read(scripts[i].Commands) {
			if usesSettings(s) {
				fmt.Fprintf(&text, failWithFinding, t.Overridden(false))
			}
			fmt.Fprintln(&text, s.Command)
		}
		if all := scripts[i].Commands; len(all) > 0 && !all[len(all)-1].IsMeta() && !strings.HasSuffix(text.String(), ";\n") {
			text.WriteString(";\n")
		}
		fmt.Fprintf(&text, failWithFinding, t.Overridden(true))
		var err error
		if scripts[i].Commands, err = sqlscan.Parse(text.String(), sqlscan.Pgbench); err != nil {
			return nil, err
		}
	}
	return scripts, nil
}
