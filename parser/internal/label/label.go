// Package label says what each result is of: its variant and role, its configuration, and the setup within which it
// may be compared with others.
package label

import (
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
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

	tags    []*tag
	variant *tag
}

// A Variant is the thing compared, within one setup.
type Variant struct {
	Name  string
	Words token.List // of its label, as written
	Role  gloss.Role
	// Assumed is set when the role comes from nothing but the order of the figures.
	Assumed bool
	// Firm is set when the name is little else than the role. Of "on" and "off", either may be the change.
	Firm bool
}

// A Setup is the results that differ in nothing but their variant.
type Setup struct {
	ID       int
	Results  []*Result
	Variants []*Variant
	// Cases are the labels that tell it from the mail's other setups.
	Cases []*gloss.Gloss
	// Tentative is set when its variants are only rows with different names, or two figures with "vs" between them.
	// They may as well be two cases, unless a claim sets them against each other.
	Tentative bool
}

// A Labelling is a mail's results, and their setups, in the order of the text.
type Labelling struct {
	Results []*Result
	Setups  []*Setup
}

// Read labels the results of a page.
func Read(p *layout.Page, sifted *result.Sifting) *Labelling {
	out := &Labelling{}
	if len(sifted.Results) == 0 {
		return out
	}
	tagger, configs := newTagger(p), newConfigs(p)
	for _, from := range sifted.Results {
		r := &Result{Result: from, tags: tagger.tagsOf(from.Figure), Origins: map[string]result.Origin{}}
		configs.fill(r)
		out.Results = append(out.Results, r)
	}
	out.Setups = formSetups(out.Results)
	for _, s := range out.Setups {
		s.nameVariants()
		s.giveRoles(sifted.Changes)
		s.findCases()
		s.Tentative = s.isTentative()
	}
	return out
}
