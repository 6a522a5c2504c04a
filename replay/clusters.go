package replay

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/replay/internal/locale"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/prose"
)

// A cluster's locale is this setting, which goes to initdb. The character classes follow it, unless they are set too.
const (
	localeSetting  = "lc_collate"
	classesSetting = "lc_ctype"
	lacksLocale    = "the locale"
)

// SetLocale has both clusters made with a locale, in place of the mail's. "" changes nothing.
func (p *Plan) SetLocale(name string) error {
	if name == "" {
		return nil
	}
	if p.Baseline.Settings[localeSetting]+p.Candidate.Settings[localeSetting] != "" {
		return errors.New("the sides differ in their locale, so --locale cannot give both one")
	}
	name = locale.Spell(name)
	if was := p.Settings[localeSetting]; was != "" && was != name && !p.Own {
		p.deviate("the locale %s instead of %s", name, was)
	}
	if p.Settings == nil {
		p.Settings = map[string]string{}
	}
	p.Settings[localeSetting] = name
	delete(p.Settings, classesSetting)
	p.note("setting "+localeSetting, adapted, "by --locale")
	p.Missing = slices.DeleteFunc(p.Missing, func(what string) bool { return strings.HasPrefix(what, lacksLocale) })
	return nil
}

// planLocale takes the locale that each variant is named for, or else the one that the mail names.
func (k *planner) planLocale() {
	p := k.plan
	for _, given := range []map[string]string{p.Settings, p.Baseline.Settings, p.Candidate.Settings} {
		for _, name := range []string{localeSetting, classesSetting} {
			if given[name] != "" {
				given[name] = locale.Spell(given[name])
			}
		}
	}
	a, b := locale.OfLabel(p.Baseline.Variant), locale.OfLabel(p.Candidate.Variant)
	if a != "" && b != "" && a != b && sameSQL(p.Baseline, p.Candidate) {
		p.Baseline.Settings[localeSetting], p.Candidate.Settings[localeSetting] = a, b
		delete(p.Settings, localeSetting)
		return
	}
	text := k.mail.Body
	if !k.first.Quoted {
		text = prose.BlankQuotes(text)
	}
	switch named := locale.Find(text); {
	case locale.NamesProvider(text):
		p.lack(lacksLocale + ": the mail's is not the C library's, so give one with --locale, or COLLATE in the SQL")
	case len(named) == 1:
		p.Settings[localeSetting] = named[0].Name
		p.note("setting "+localeSetting, stated, "%s", k.thread.Place(parser.Span{Start: named[0].At}))
	case p.Settings[localeSetting]+p.Baseline.Settings[localeSetting]+p.Candidate.Settings[localeSetting] != "":
	case len(named) > 1:
		p.lack(lacksLocale + ", of the several that it names (--locale)")
	case locale.Matters(p.Subject+"\n"+k.claim, text):
		p.lack(lacksLocale + ", though its claim is about collation (--locale)")
	}
}

// observe asks the running servers how they were built and made, and notes what would mislead a reader who did not know.
func (s *session) observe(ctx context.Context) error {
	r := s.report
	var traits [2]postgres.Traits
	for i, h := range s.sides {
		t, err := h.Admin.Traits(ctx)
		if err != nil {
			return h.Blame(ctx, err)
		}
		b := &r.Builds[i]
		b.Locale, b.Encoding, b.Configure, b.CFlags, b.Assertions, b.Unoptimized = t.Locale, t.Encoding, t.Configure, t.CFlags, t.Assertions, t.Unoptimized()
		if traits[i] = t; isRevision(h.Build) {
			recipe := s.plan.recipe(h.side)
			b.Assertions, b.Unoptimized = b.Assertions || recipe.Assertions(), b.Unoptimized || recipe.Unoptimized()
		}
	}
	a, b := r.Builds[0], r.Builds[1]
	s.warnOfBuilds("built with assertions on", a.Assertions, b.Assertions)
	s.warnOfBuilds("built without optimization", a.Unoptimized, b.Unoptimized)
	r.Differences = s.plan.unaskedDifferences(traits[0].Settings, traits[1].Settings)
	r.Control = r.Control && a.Locale == b.Locale
	return nil
}

func (s *session) warnOfBuilds(how string, baseline, candidate bool) {
	who := map[[2]bool]string{{true, true}: "each side", {true, false}: "only the baseline", {false, true}: "only the candidate"}
	if baseline || candidate {
		s.deviate("%s is %s, so the figures may not hold for a release build", who[[2]bool{baseline, candidate}], how)
	}
}

func (p *Plan) unaskedDifferences(baseline, candidate map[string]string) []Difference {
	all, out := maps.Clone(baseline), []Difference{}
	maps.Copy(all, candidate)
	for _, name := range sortedKeys(all) {
		d := Difference{Name: name}
		if value, has := baseline[name]; has {
			d.Baseline = &value
		}
		if value, has := candidate[name]; has {
			d.Candidate = &value
		}
		asked := cmp.Or(p.Baseline.Settings[name], p.Candidate.Settings[name]) != "" || p.Settings[name] != "" && p.usesRunningServer()
		if !asked && (d.Baseline == nil || d.Candidate == nil || *d.Baseline != *d.Candidate) {
			out = append(out, d)
		}
	}
	return out
}
