package cli

import (
	"encoding/csv"
	"strings"

	"github.com/hearsay/hearsay/replay"
)

// variants is each value of --variants. A name may hold commas, so it takes the mail to tell where the first ends.
type variants []string

// readings returns each pair of names that the values may stand for.
func (v variants) readings() (pairs [][]string) {
	switch len(v) {
	case 0:
		return [][]string{nil}
	case 1:
	case 2:
		return [][]string{v}
	default:
		return nil
	}
	if quoted, err := csv.NewReader(strings.NewReader(v[0])).Read(); err == nil && len(quoted) == 2 {
		return [][]string{quoted}
	}
	for i, c := range v[0] {
		if c == ',' {
			pairs = append(pairs, []string{v[0][:i], v[0][i+1:]})
		}
	}
	return pairs
}

// plan returns the plan for the one reading that names two of the mail's variants.
func (v variants) plan(r replay.Request) (found *replay.Plan, err error) {
	var planner replay.Planner
	for _, r.Variants = range v.readings() {
		var plan *replay.Plan
		if plan, err = planner.Plan(r); err == nil && found != nil {
			return nil, usageError("--variants %q can be read in two ways; give --variants twice, with one name each", v[0])
		} else if err == nil {
			found = plan
		}
	}
	if found != nil {
		return found, nil
	}
	return nil, err
}
