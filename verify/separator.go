package verify

import (
	"cmp"
	"slices"

	"github.com/hearsay/hearsay/parser"
)

// hangsOnSeparator reports whether a pair's ratio depends on how a number such as 1.113 is read. It does not if all
// are written so, or if the other reading would set it further from a whole number such as 985 than it is.
func (h *hearing) hangsOnSeparator(p pair) bool {
	const near = 10 // times
	var either, whole []float64
	guessed := false
	for _, id := range slices.Concat(p.base.ids, p.other.ids) {
		r := h.result(id)
		switch value := r.Value * cmp.Or(r.Common, 1); {
		case r.Separator != "" && r.Step < 1:
			either = append(either, value*1000)
		case r.Separator != "":
			either = append(either, value/1000)
		case r.Step == 1:
			whole = append(whole, value)
		}
		guessed = guessed || r.Separator == parser.Guessed
	}
	if len(either) == 0 || len(whole) == 0 {
		return false
	}
	return guessed || slices.Min(either) < near*slices.Max(whole) && slices.Min(whole) < near*slices.Max(either)
}
