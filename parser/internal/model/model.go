// Package model is the one place that scores. A stage names the signs that it sees, as a list of features, and boosted
// trees that were trained on labelled mail weigh them.
package model

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// A Model is one judgement that weights make of some kind of example.
type Model[T any] struct {
	Name     string
	Features []Feature[T]
	// Places says where an example stands in its mail, so that the trainer can look up the right answer. With none it does not try.
	Places func(T) []Place
}

// A Place is a range of bytes in a mail's body, which is part 0, or in an attachment.
type Place struct{ Part, Start, End int }

// Chance returns the probability that the answer is yes.
func (m *Model[T]) Chance(w *Weights, example T) float64 { return m.Chances(w, example)[0] }

// MostClasses is the most answers that a model chooses from.
const MostClasses = 4

// hopeless is the log-odds below which no more trees are asked. Most numbers in most mail get there after a few.
const hopeless = -7

// Chances returns the probability of each class. Without weights for the model they are all 0.
func (m *Model[T]) Chances(w *Weights, example T) (chances [MostClasses]float64) {
	f := w.forest(m.Name)
	if f == nil {
		if w.Pupil == m.Name && m.Places(example) != nil {
			w.Observe(m.Places(example), func() []Sign { return m.signs(example) })
		}
		return chances
	}
	values := m.values(f, example)
	defer f.spare.Put(values)
	for i, root := range f.roots {
		chances[i%f.classes] += float64(f.nodes[f.leaf(root, values.values)].value)
		if f.classes == 1 && chances[0] < hopeless {
			break
		}
	}
	if f.classes == 1 {
		chances[0] = 1 / (1 + math.Exp(-chances[0]))
		return chances
	}
	sum := 0.0
	for i := range f.classes {
		chances[i] = math.Exp(chances[i])
		sum += chances[i]
	}
	for i := range f.classes {
		chances[i] /= sum
	}
	return chances
}

func (m *Model[T]) signs(example T) []Sign {
	s := &Signs{named: []Sign{}}
	for _, feature := range m.Features {
		s.feature = feature.Name
		feature.read(example, s)
	}
	return s.named
}

// values returns an example's signs by the forest's columns. A feature that no tree asks for is not worked out.
func (m *Model[T]) values(f *forest, example T) *Signs {
	f.binding.Do(func() {
		for _, feature := range m.Features {
			f.bound = append(f.bound, f.columnsOf(feature.Name))
		}
	})
	s, _ := f.spare.Get().(*Signs)
	if s == nil {
		s = &Signs{values: make([]float32, len(f.signs))}
	}
	clear(s.values)
	for i, feature := range m.Features {
		if s.columns = f.bound[i]; s.columns != nil {
			feature.read(example, s)
		}
	}
	return s
}

// A Reason is a sign, and how far it moved the log-odds of yes.
type Reason struct {
	Sign
	Weight float64
}

func (r Reason) String() string {
	name := r.Feature
	switch {
	case r.Word != "" && r.Value == 0:
		name += " is not " + r.Word
	case r.Word != "":
		name += " " + r.Word
	case r.Value == 0:
		name = "no " + name
	}
	if r.Value != 0 && r.Value != 1 {
		name += " " + strconv.FormatFloat(float64(r.Value), 'g', 3, 32)
	}
	if r.Weight > 0 {
		return name + " +" + strconv.FormatFloat(r.Weight, 'f', 1, 64)
	}
	return name + " " + strconv.FormatFloat(r.Weight, 'f', 1, 64)
}

// Reasons returns the few signs that weighed most. Each split on an example's way down a tree is put down to its sign.
func (m *Model[T]) Reasons(w *Weights, example T) []Reason {
	const most = 4
	f := w.forest(m.Name)
	if f == nil {
		return nil
	}
	values := m.values(f, example).values
	reasons := make([]Reason, len(f.signs))
	for column, sign := range f.signs {
		sign.Value = values[column]
		reasons[column].Sign = sign
	}
	for _, at := range f.roots {
		for f.nodes[at].right > 0 {
			next := f.next(at, values)
			reasons[f.nodes[at].column].Weight += float64(f.nodes[next].value - f.nodes[at].value)
			at = next
		}
	}
	slices.SortStableFunc(reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	return reasons[:min(most, len(reasons))]
}
