package conditions

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/internal/text/pattern"
	"github.com/hearsay/hearsay/parser/internal/stated"
)

var (
	// someMachine brings one in, as "the same machine" does not.
	someMachine = pattern.MustCompile(`\b(?:an?|my|our|another|other|different|second|new|old|bigger|larger|smaller) (?:[\w-]+ ){0,3}?` +
		`(?:machine|server|box|laptop|desktop|workstation|vm|instance|host|macbook|hardware)(?:e?s)?\b`)
	// ranOn gives the size of a machine that is not described: "tests using 8 vCPUs".
	ranOn        = pattern.MustCompile(`\b(?:tests?|runs?|ran|benchmarks?) (?:with \S+ )?(?:on|with|using) (\d{1,4}) (?:vcpus?|cores|processors|cpus)\b`)
	coresInLabel = pattern.MustCompile(`(?i)\b(\d{1,4})[ -]?(?:v?cpus?|cores?)\b`)
)

// machines is the hardware that a writer describes.
type machines struct {
	all    []stated.Machine
	others []int // where they bring in one that they do not describe
	spoken bool
	// figured[n] is set once a result has been met after n of the machines.
	figured []bool
}

func (r *Reader) machinesOf(voice int, passages []passage) (m machines) {
	m.all = slices.DeleteFunc(slices.Clone(r.machines), func(m stated.Machine) bool { return r.doc.VoiceAt(m.Start) != voice })
	if len(m.all) == 0 {
		m.all = machinesRunOn(passages)
	}
	const reach = 300 // a description may follow in the next sentence, or in a list
	for _, p := range passages {
		described := func(m stated.Machine) bool { return m.End >= p.start-reach && m.Start <= p.start+len(p.text)+reach }
		if hasAny(p.lower, "machine", "server", "box", "top", "station", "vm", "instance", "host", "book", "hardware") &&
			someMachine.MatchString(p.lower) && !strings.Contains(p.lower, "same ") && !slices.ContainsFunc(m.all, described) {
			m.others = append(m.others, p.start)
		}
	}
	m.spoken, m.figured = len(m.all)+len(m.others) > 0, make([]bool, len(m.all)+1)
	return m
}

func machinesRunOn(passages []passage) (all []stated.Machine) {
	for _, p := range passages {
		if !hasAny(p.lower, "cpu", "cores", "processors") || len(coresInLabel.FindAllString(p.lower, 2)) > 1 {
			continue
		}
		if in := ranOn.FindStringSubmatch(p.lower); in != nil {
			cores, _ := strconv.Atoi(in[1]) // it matched
			all = append(all, stated.Machine{Cores: cores, Span: stated.Span{Start: p.start, End: p.start + len(p.text)}})
		}
	}
	return all
}

// only returns the size of the machine, if all the descriptions can be of one.
func (m *machines) only() (cores int, memoryGB float64) {
	cpu := ""
	for _, one := range m.all {
		cores, memoryGB, cpu = cmp.Or(cores, one.Cores), cmp.Or(memoryGB, one.MemoryGB), cmp.Or(cpu, one.CPU)
		if cmp.Or(one.Cores, cores) != cores || cmp.Or(one.MemoryGB, memoryGB) != memoryGB || !strings.EqualFold(cmp.Or(one.CPU, cpu), cpu) {
			return 0, 0
		}
	}
	return cores, memoryGB
}

// memoryOf returns the memory of the machines with so many cores, if they agree.
func (m *machines) memoryOf(cores int) (memoryGB float64) {
	for _, one := range m.all {
		if one.Cores != cores || one.MemoryGB == 0 {
			continue
		}
		if memoryGB = cmp.Or(memoryGB, one.MemoryGB); memoryGB != one.MemoryGB {
			return 0
		}
	}
	return memoryGB
}

func (m *machines) of(f Figure) (cores int, memoryGB float64) {
	if in := coresInLabel.FindStringSubmatch(f.Variant + ", " + f.Label); in != nil {
		cores, _ = strconv.Atoi(in[1]) // it matched
		return cores, m.memoryOf(cores)
	}
	above := slices.IndexFunc(m.all, func(m stated.Machine) bool { return m.Start > f.At })
	if above < 0 {
		above = len(m.all)
	}
	from := 0
	if above > 0 {
		from = m.all[above-1].End
	}
	if slices.ContainsFunc(m.others, func(at int) bool { return above > 0 && at > from && at <= f.At }) {
		return 0, 0
	}
	if cores, memoryGB = m.only(); cores > 0 || memoryGB > 0 {
		return cores, memoryGB
	}
	// Of several machines, each heads its own figures, unless they are listed together.
	if m.figured[above] = true; above == 0 || m.figured[0] || above > 1 && !m.figured[above-1] {
		return 0, 0
	}
	return m.all[above-1].Cores, m.all[above-1].MemoryGB
}
