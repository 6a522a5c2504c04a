package pair

import (
	"slices"

	"github.com/hearsay/hearsay/parser/internal/command"
	"github.com/hearsay/hearsay/parser/internal/gloss"
	"github.com/hearsay/hearsay/parser/internal/layout"
	"github.com/hearsay/hearsay/parser/internal/result"
	"github.com/hearsay/hearsay/parser/internal/token"
	"github.com/hearsay/hearsay/parser/internal/vocab"
)

// A statement is what a command line or a sentence says of the configuration.
type statement struct {
	gloss.Config
	result.Origin
}

// configs is what each writer's commands and prose say of how the benchmarks were run.
type configs struct {
	byVoice   map[int][]statement
	whole     map[int]statement
	bySection map[*layout.Section]statement
}

func newConfigs(p *layout.Page) *configs {
	c := &configs{map[int][]statement{}, map[int]statement{}, map[*layout.Section]statement{}}
	for _, found := range command.Find(p.Doc.Text) {
		if line := &p.Doc.Lines[p.Doc.LineAt(found.Start)]; len(line.Tokens) > 0 {
			c.byVoice[line.Voice] = append(c.byVoice[line.Voice], statement{gloss.ConfigOf(found), result.Origin{Place: layout.InCommand, At: found.Start}})
		}
	}
	for i := range p.Doc.Lines {
		line := &p.Doc.Lines[i]
		if said := gloss.OptionsIn(line.Tokens); said != (gloss.Config{}) && !line.Tokens.Contains("pgbench", "sysbench") {
			c.byVoice[line.Voice] = append(c.byVoice[line.Voice], statement{said, result.Origin{Place: layout.InCommand, At: line.Start}})
		}
	}
	for _, para := range p.Paragraphs {
		for _, s := range para.Sentences {
			if said := describes(s.Tokens); said != (gloss.Config{}) {
				c.byVoice[s.Voice] = append(c.byVoice[s.Voice], statement{said, result.Origin{Place: layout.InLeadIn, At: s.Start}})
			}
		}
	}
	for voice, all := range c.byVoice {
		c.whole[voice] = merged(all)
	}
	return c
}

// describes returns the counts in a sentence that describes a test, and not one that discusses a row or a plan.
func describes(l token.List) gloss.Config {
	said := gloss.CountsIn(l)
	if said != (gloss.Config{}) && (l.Has(vocab.Better|vocab.Worse) || gloss.Supposes(l, len(l))) {
		return gloss.Config{Tool: said.Tool}
	}
	return said
}

// merged keeps what some statements agree on.
func merged(all []statement) statement {
	var out statement
	for _, s := range all {
		out.Merge(s.Config)
		out.Origin = s.Origin
	}
	return out
}

// fill gives a result its configuration, each field from the nearest place that states it.
func (c *configs) fill(r *Result) {
	take := func(from gloss.Config, origin result.Origin) {
		if from.Tool != "" && r.Config.Tool != "" && from.Tool != r.Config.Tool && r.Block.Run != nil {
			return // it describes another program
		}
		for _, field := range r.Config.Fill(from) {
			r.Origins[field] = origin
		}
	}
	if run := r.Block.Run; run != nil {
		r.Config = gloss.Config{
			Tool: run.Tool, Workload: run.Workload, Mode: run.Mode, Clients: run.Clients, Threads: run.Threads, Scale: run.Scale, Duration: run.Seconds(),
		}
	}
	for _, t := range slices.Backward(r.tags) {
		take(t.Config, result.Origin{Place: t.from.Place, At: t.from.Start})
	}
	labelled := r.Config
	if r.Block.Layout != layout.Sentence || r.Measure.Kind == gloss.Throughput {
		section := c.section(r.Block)
		take(section.Config, section.Origin)
		if whole := c.whole[r.Block.Voice]; (r.Block.Run == nil || !r.Block.Run.Incidental()) && r.mayBeFrom(whole.Tool) {
			take(whole.Config, whole.Origin)
		}
	}
	r.Config = r.Config.Certain()
	// Other programs have threads where pgbench has clients.
	if r.Config.Threads > 0 && (r.Config.Clients == 0 && r.Config.Tool != "pgbench" || labelled.Clients == 0 && labelled.Threads > 0 && r.sweepsThreads()) {
		r.Config.Clients, r.Origins["clients"] = r.Config.Threads, r.Origins["threads"]
	}
}

// mayBeFrom reports whether a tool that the mail names somewhere could have given the figure. pgbench counts no bytes or I/O.
func (r *Result) mayBeFrom(tool string) bool {
	u := r.Measure.Unit
	return tool != "pgbench" || u == nil || u.Name != "IOPS" && u.Counts() != "bytes"
}

func (r *Result) sweepsThreads() bool {
	return slices.ContainsFunc(r.tags, func(t *tag) bool { return t.own() && t.Config.Threads > 0 })
}

// section returns what the prose that leads to a block says.
func (c *configs) section(b *layout.Block) statement {
	s, known := c.bySection[b.Section]
	if lead := b.Section.Lead; !known && len(lead) > 0 {
		s = merged(slices.DeleteFunc(slices.Clone(c.byVoice[b.Voice]), func(s statement) bool {
			return s.At < lead[0].Start || s.At > lead[len(lead)-1].End
		}))
		s.Config = s.Certain()
		c.bySection[b.Section] = s
	}
	return s
}
