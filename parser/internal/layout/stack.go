package layout

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// A stack is the levels of headings that a writer has used, the outermost first.
// Mail marks no levels, so a heading is put on the level whose earlier headings it is most like.
type stack []*level

type level struct {
	axis    *Axis
	keys    map[string]bool
	current *Label // nil once it no longer holds
}

// deepest bounds the levels, so that placing a heading takes constant time.
const deepest = 16

func (s stack) labels() []*Label {
	var out []*Label
	for _, l := range s {
		if l.current != nil {
			out = append(out, l.current)
		}
	}
	return out
}

// forget ends the headings that took turns, as the start of something else does.
func (s stack) forget() {
	for _, l := range s {
		if len(l.keys) > 1 || l.current != nil && l.current.Form == gloss.Statement {
			l.current = nil
		}
	}
}

// endSide ends the innermost heading that names a side, when after some prose the same thing is measured again
// under no new heading. Something must have changed.
func (s stack) endSide(headings []*Label) {
	for _, h := range headings {
		if !isTyped(h) || !slices.ContainsFunc(s, func(l *level) bool { return l.current != nil && l.current.Key == h.Key }) {
			return
		}
	}
	for _, l := range slices.Backward(s) {
		if h := l.current; h != nil && !isTyped(h) {
			if h.Form == gloss.Side || h.Place == InLeadIn {
				l.current = nil
			}
			return
		}
	}
}

// take puts the headings that stand between two blocks on their levels.
func (s *stack) take(headings []*Label) {
	levels := s.match(headings)
	outermost := len(*s)
	for i, h := range slices.Backward(headings) {
		inner := len(*s) // the position of the next heading's level
		if i+1 < len(headings) {
			inner = slices.Index(*s, levels[i+1])
		}
		if levels[i] == nil {
			levels[i] = s.vacant(h, inner, levels)
		}
		if levels[i] == nil {
			levels[i] = &level{axis: &Axis{}, keys: map[string]bool{}}
			*s = slices.Insert(*s, inner, levels[i])
		}
	}
	for i, h := range headings {
		l := levels[i]
		if l.current == nil || l.current.Key != h.Key {
			outermost = min(outermost, slices.Index(*s, l))
		}
		h.Axis, l.current, l.keys[h.Key], l.axis.Labels = l.axis, h, true, append(l.axis.Labels, h)
		for _, inner := range (*s)[slices.Index(*s, l)+1:] {
			if c := inner.current; c != nil && c.Form == gloss.Side && h.Form == gloss.Side && !slices.Contains(levels, inner) {
				inner.current = nil // the sides are named anew
			}
		}
	}
	for _, l := range (*s)[min(outermost, len(*s)):] {
		if !slices.Contains(levels, l) && len(l.keys) > 1 {
			l.current = nil
		}
	}
	*s = (*s)[max(0, len(*s)-deepest):]
}

// match returns the level that each heading clearly belongs to, or nil.
func (s stack) match(headings []*Label) []*level {
	levels := make([]*level, len(headings))
	for _, alike := range []func(*level, *Label) bool{(*level).hasSeen, (*level).hasForm, (*level).hasWording} {
		for i, h := range slices.Backward(headings) {
			for _, l := range slices.Backward(s) {
				if levels[i] == nil && !slices.Contains(levels, l) && alike(l, h) {
					levels[i] = l
				}
			}
		}
	}
	return levels
}

func (l *level) latest() *Label { return l.axis.Labels[len(l.axis.Labels)-1] }

func (l *level) hasSeen(h *Label) bool { return h.Key != "" && l.keys[h.Key] }

func (l *level) hasForm(h *Label) bool {
	return h.Form != gloss.Other && (l.latest().Form == h.Form || l.axis.Labels[0].Form == h.Form)
}

// hasWording reports whether most of a heading's words are those of the level's last.
func (l *level) hasWording(h *Label) bool {
	last := l.latest()
	if isTyped(last) != isTyped(h) {
		return false
	}
	words, shared, all := token.Bag{}.Add(last.Words), 0, 0
	for _, t := range h.Words {
		if t.Kind == token.Word {
			all++
			if words.Has(t) {
				shared++
			}
		}
	}
	return shared > 0 && 2*shared >= max(all, last.Words.Words())
}

func isTyped(h *Label) bool { return h.Place == InSQL || h.Place == InCommand }

// vacant returns the innermost level before a position that no other heading takes, if an unlike heading may take it over.
func (s stack) vacant(h *Label, before int, taken []*level) *level {
	for _, l := range slices.Backward(s[:before]) {
		if len(l.axis.Labels) == 0 || slices.Contains(taken, l) {
			continue
		}
		last := l.latest()
		if !isTyped(last) && !isTyped(h) && (last.Key == "") == (h.Key == "") {
			return l
		}
	}
	return nil
}
