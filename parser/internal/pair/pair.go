// Package pair says what each result is of: its configuration, its variant and role, and the setup within which it may be
// compared with others. Code lays the results out on axes (rows, columns, headings, the words of a sentence) and says on
// which of them two results differ. Weights decide whether that makes them sides of one comparison, repeats, or neither.
package pair

import (
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/model"
	"github.com/hearsay/hearsay/parser/internal/result"
	"github.com/hearsay/hearsay/parser/internal/token"
)

// A Result is a result with its labels understood.
type Result struct {
	*result.Result
	Config  gloss.Config
	Variant *Variant // nil if nothing is compared
	Setup   *Setup
	// Summary is set for a mean or median that is printed beside its runs.
	Summary bool
	// Origins says where each field of Config, and the variant, was read.
	Origins map[string]result.Origin

	tags []*tag
	site
}

// A Variant is the thing compared, within one setup.
type Variant struct {
	Name    string
	Words   token.List // of its label, as written
	Role    gloss.Role
	Results []*Result
	// Assumed is set when the mail does not state the role.
	Assumed bool
	// Confidence is that these results are one side, to be compared with the setup's others.
	Confidence float64
}

// A Setup is the results that differ in nothing but their variant.
type Setup struct {
	ID       int
	Results  []*Result
	Variants []*Variant
	// Cases are the labels that tell it from the mail's other setups.
	Cases []*gloss.Gloss

	strongest *couple // of those that set two of its sides against each other
}

// A Pairing is a mail's results, and their setups, in the order of the text.
type Pairing struct {
	Results []*Result
	Setups  []*Setup
}

// Read pairs the results of a page.
func Read(p *layout.Page, sifted *result.Sifting, w *model.Weights) *Pairing {
	out := &Pairing{}
	if len(sifted.Results) == 0 {
		return out
	}
	tagger, configs := newTagger(p), newConfigs(p)
	for _, from := range sifted.Results {
		r := &Result{Result: from, tags: tagger.tagsOf(from.Figure), Origins: map[string]result.Origin{}}
		configs.fill(r)
		out.Results = append(out.Results, r)
	}
	results, runOf := setSummariesAside(out.Results)
	couples := propose(survey(p, results))
	weigh(couples, w)
	out.Setups = formSetups(results, couples)
	for _, s := range out.Setups {
		s.nameVariants()
		s.findCases()
	}
	for summary, run := range runOf {
		summary.join(run)
	}
	return out
}

// Reasons returns the signs that weighed most in setting the sides against each other.
func (s *Setup) Reasons(w *model.Weights) []model.Reason {
	if s.strongest == nil || s.strongest.isExact() {
		return nil
	}
	return firstLook.Reasons(w, s.strongest)
}

// Center returns the mean of the side's results, in seconds or in events or bytes a second if they have a unit.
func (v *Variant) Center() (mean float64) {
	for _, r := range v.Results {
		mean += r.Common() / float64(len(v.Results))
	}
	return mean
}
