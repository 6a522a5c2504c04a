package gloss

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/command"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// OfProse reads a sentence that leads in to figures, or a clause around one. Only a phrase that names a variant is its name.
func OfProse(l token.List) *Gloss {
	g := &Gloss{Config: CountsIn(l).Certain(), Measure: Named(l)}
	if l.Contains("pgbench", "sysbench") {
		if found := command.Find(l.String()); len(found) == 1 {
			g.Config.Fill(ConfigOf(found[0]))
		}
	}
	if at := l.Index(vocab.Aggregate); at >= 0 {
		g.Aggregate = aggregateOf(l[at])
	}
	phrase := VariantPhrase(l)
	g.setName(phrase)
	g.Varied = phrase.Any((*token.Token).IsSetting) || phrase.Has(vocab.Machine)
	if RoleOf(g.Name) != "" {
		g.Form = Side
	} else if phrase.At(0).IsSetting() {
		g.Form = Form(phrase[0].Text)
	}
	return g
}

// VariantPhrase returns the words of some prose that name one variant, or nil if it names none or both sides.
func VariantPhrase(l token.List) token.List {
	if with := l.Find("without"); with >= 0 && l.Clip(with-2, with+3).Contains("with") || l.Contains("before") && l.Contains("after") {
		return nil
	}
	if phrase, both := rolePhrase(l); phrase != nil || both {
		return phrase
	}
	if phrase := statePhrase(l); phrase != nil {
		return phrase
	}
	return withPhrase(l)
}

var (
	changeNouns = vocab.Named("change-noun")
	adjectives  = vocab.Named("role-adjective")
	thingNouns  = vocab.Named("version-noun")
)

// MentionsRole reports whether the word at i names a side in prose, where most such words also have everyday uses.
func MentionsRole(l token.List, i int) bool {
	t, before, next := l[i], l.At(i-1), l.At(i+1)
	switch {
	case !t.Is(vocab.Role) || t.Glued() && before.In("/", "."):
		return false
	case t.In("before", "after"): // but "before the run"
		return next.Kind == token.Mark || next.Kind == 0 || l.Clip(i+1, i+6).Says(changeNouns) || i == 0 || next.In("i", "we", "it", "and")
	case t.Text == "now":
		return before.Text != "for" && (i > 0 || l.Has(vocab.Measured))
	case t.Of(adjectives): // but "a new index"
		return next.Kind != token.Word || l.Clip(i+1, i+4).Says(thingNouns) || i > 0 && next.Is(vocab.Function|vocab.Measured|vocab.Preposition) || IsVersion(next)
	}
	return true
}

// rolePhrase returns the words that name a side by its role. If the prose names both sides, there are none.
func rolePhrase(l token.List) (phrase token.List, both bool) {
	var role Role
	weak := true
	for i := 0; i < len(l); i++ {
		if !MentionsRole(l, i) {
			continue
		}
		from, end := i, i+1
		for l.At(end).Is(vocab.Role) || l.At(end).Text == "+" || IsVersion(l.At(end)) {
			end++
		}
		for j := max(0, i-4); j < i && l[i].Is(vocab.Candidate); j++ {
			if l[j].Of(absence) && !l[j:i].Contains(",") && !l[j].In("no", "not") {
				from = j // "without your latest patch"
			}
		}
		this, thisWeak := RoleOf(l[from:end]), end == i+1 && isWeak(l, i)
		switch {
		case phrase == nil, weak && !thisWeak:
			phrase, role, weak = l[from:end], this, thisWeak
		case this != role && phrase.Contains("before") && this == Candidate && l[i].Start-phrase.Last().End < 30:
			// "before applying the patch"
		case this != role && weak == thisWeak:
			return nil, true
		}
		i = end - 1
	}
	return phrase, false
}

// isWeak reports whether a mention gives way to another: "now" to "master", and a bare "patch" to "without it".
func isWeak(l token.List, i int) bool {
	return l[i].Of(temporal) && !l[i].In("before", "after") || l[i].In("patch", "patches", "fix") && !l.Clip(i-3, i).Has(vocab.Preposition)
}

// statePhrase returns a setting with its value, a count of cores or a version.
func statePhrase(l token.List) token.List {
	for i, t := range l {
		switch next := l.At(i + 1); {
		case t.IsSetting() && (next.Text == "=" || next.Is(vocab.State) && next.Of(switches)):
			end := l.Skip(i+1, "=") + 1
			if l.At(end).Unit != nil {
				end++
			}
			return l.Clip(i, end)
		case t.Whole() && l.At(l.Skip(i+1, "-")).Is(vocab.Machine):
			return l[i : l.Skip(i+1, "-")+1]
		case versionAt(l, i):
			from, end := i, i+1
			if l.At(i - 1).Of(products) {
				from--
			}
			for l.At(end).In("and", "+") && IsPatchNumber(l.At(end+1)) {
				end += 2
			}
			return l[from:end]
		case next.Of(switches) && t.Kind == token.Word && !t.Is(vocab.Function) && (next.Text != "on" || l.At(i+2).Kind != token.Word && !l.At(i+2).Numeric()):
			return l[i : i+2] // "compression disabled"
		}
	}
	return nil
}

var switches = vocab.Named("switch")

// withPhrase returns "with the trigger" or "without batching".
func withPhrase(l token.List) token.List {
	const ends = vocab.Function | vocab.Preposition | vocab.Measured | vocab.Contrast | vocab.Metric | vocab.Benchmark | vocab.Clients
	for i, t := range l {
		if !t.In("with", "without", "using") {
			continue
		}
		first := l.Skip(i+1, "the", "a", "it")
		end := first
		for ; end < len(l) && end < i+5; end++ {
			word := l[end].Kind == token.Word || l[end].Text == "-" && l[end].Glued()
			if !word || l[end].Is(ends) && !l[end].Of(switches) {
				break
			}
		}
		if end > first || t.Text == "without" || l.At(i+1).In("this", "that") && l.At(i+2).Kind != token.Word {
			return l[i:end]
		}
	}
	return nil
}

// OfClause reads the clause around the figure l[first:next]. If no phrase names a variant, its name is what the
// figure is said of: "for ext4" after it, or the clause's subject.
func OfClause(l token.List, first, next int) *Gloss {
	if l.At(next).Text == "," && RoleOf(VariantPhrase(l[:first])) != "" && RoleOf(VariantPhrase(l[next:])) != "" {
		l = l[:next] // the rest is of another side, whose figure was not read
	}
	g := OfProse(slices.Concat(l[:first], token.List{token.NewMark(",")}, l[next:]))
	if after := l.Clip(next, next+8); after.Has(vocab.Preposition|vocab.Role) && after[0].Text != "," && VariantPhrase(after) != nil && VariantPhrase(l[:first]) != nil {
		g.setName(VariantPhrase(after)) // what follows a figure is said of that one alone
		if g.Form = Other; RoleOf(g.Name) != "" {
			g.Form = Side
		}
	}
	g.Measure = Measure{}
	if g.Key != "" {
		return g
	}
	const plain = vocab.Function | vocab.Preposition | vocab.Measured | vocab.Contrast | vocab.Versus | vocab.Hedge | vocab.Plain | vocab.Metric | vocab.Change
	isName := func(t *token.Token) bool {
		return t.Kind != token.Mark && !t.Is(plain) && t.Unit == nil && t.Text != "x"
	}
	words := l[next:]
	if words.Contains("%", "x") {
		words = nil
	}
	if !words.At(0).Is(vocab.Preposition) && words.At(0).Text != "(" || !words.Clip(0, 4).Any(isName) {
		words = l[:first]
	}
	if words.Contains("%") {
		return g // it is the claim, and names nothing
	}
	if from := slices.IndexFunc(words, isName); from >= 0 {
		end := from + 1
		for end < min(len(words), from+6) && (isName(words[end]) || words[end].Glued() && words.At(end+1).Glued()) {
			end++
		}
		named := OfLabel(words[from:end])
		g.Name, g.Key, g.Swept = named.Name, named.Key, true
	}
	return g
}
