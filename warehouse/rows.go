package warehouse

import (
	"database/sql/driver"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// readTables hold what was read, and derivedTables what can be worked out again from that.
var (
	readTables    = []string{"mails", "attachments", "postings", "identities", "commits", "read_with", "answered", "unanswered"}
	derivedTables = []string{"results", "comparisons", "claims", "findings", "settings", "environments", "progress", "run_parts", "thread_verdicts",
		"workloads", "plans", "citations", "reverts", "corrected", "superseded", "readers"}
)

// identity also marks the mail as one to be threaded, unless it is only being indexed.
func (a *appenders) identity(m keptMail) {
	a.row("identities", m.key, m.Text, append([]uint64{}, m.Files...), m.links)
	if m.mail != nil {
		a.row("unsettled", m.key)
	}
}

func (a *appenders) mail(kept keptMail) {
	m := kept.mail
	a.identity(kept)
	a.row("mails", kept.key, kept.Rank, m.ID, orNull(m.List), orNull(m.Author), orNull(m.Address), orNull(m.Sent),
		orNull(m.Subject), orNull(m.URL), strings.Join(m.References, " "), m.Body)
	for i, file := range m.Attachments {
		a.row("attachments", kept.key, i+1, orNull(file.Name), orNull(file.Type), file.Size, orNull(file.Text))
	}
	if c := m.Commit; c != nil {
		a.row("commits", kept.key, c.Hash, orNull(c.Parent), validText(c.Repository), orNull(m.Sent))
	}
	a.derived(kept.key, m)
}

func digits(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

func pairPrint(a, b *parser.Result) string {
	return digits(min(a.Value, b.Value)) + " " + digits(max(a.Value, b.Value))
}

func (a *appenders) derived(key uint64, m *checked.Mail) {
	if m.Correction != "" {
		a.row("corrected", key, orNull(m.Marks.Misfit))
		a.superseded(key, checked.Uncorrected(m.Message))
	}
	if m.Reading != "" {
		a.superseded(key, parsedAlone(m.Message))
	}
	if by := m.Parsed.ReadBy; by == parser.ByModel || by == parser.ByPerson {
		a.row("readers", key, string(by), m.Reading != "")
	}
	if showsWorkload(m) {
		a.row("workloads", key)
	}
	if m.Commit != nil {
		a.trailers(key, m.Message)
	}
	// placed writes the columns that every derived table starts with.
	placed := func(table string, n int, at parser.Source, print string, rest ...driver.Value) {
		a.row(table, append([]driver.Value{key, n, checked.Hash(print), at.Quoted, orNull(at.Author), at.Part, at.Start, at.End}, rest...)...)
	}
	paired := map[int]bool{}
	for _, c := range m.Verified.Comparisons {
		paired[m.Result(c.Baseline.Results[0]).Setup], paired[m.Result(c.Candidate.Results[0]).Setup] = true, true
	}
	for _, r := range m.Parsed.Results {
		placed("results", r.ID, r.Source, digits(r.Value),
			r.Run, orNull(r.Tool), orNull(r.Conditions.Workload), orNull(r.Label), orNull(r.Variant), orNull(string(r.Role)), orNull(r.Mode),
			orNull(r.Clients), orNull(r.Threads), orNull(r.Scale), orNull(r.Duration), r.Metric, string(r.Kind),
			r.Value, orNull(r.Unit), orNull(r.Common), r.Headline, m.Excerpt(r.Span),
			string(r.Basis), orNull(r.Conditions.Version), orNull(r.Conditions.Cores), orNull(r.Conditions.MemoryGB), unsaid(&r), m.Marks.Results[r.ID],
			confidence(r.Confidence), paired[r.Setup])
	}
	patches := m.PatchVersions()
	for i, c := range m.Verified.Comparisons {
		r, other := m.Result(c.Baseline.Results[0]), m.Result(c.Candidate.Results[0])
		var low, high driver.Value
		if c.Interval != nil {
			low, high = c.Interval.Low, c.Interval.High
		}
		placed("comparisons", i, other.Source, pairPrint(r, other),
			c.Baseline.Variant, c.Candidate.Variant, orNull(r.Tool), orNull(max(r.Conditions.Workload, other.Conditions.Workload)), orNull(r.Label),
			r.Metric, string(r.Kind), orNull(r.Unit), orNull(max(r.Clients, other.Clients)), orNull(max(r.Scale, other.Scale)),
			c.Baseline.Value, c.Candidate.Value, len(c.Baseline.Results), len(c.Candidate.Results),
			c.Ratio, orNull(c.Speedup), low, high, string(c.Evidence),
			shared(r.Conditions.Version, other.Conditions.Version), shared(r.Conditions.Cores, other.Conditions.Cores),
			shared(r.Conditions.MemoryGB, other.Conditions.MemoryGB), unsaid(r)&unsaid(other)|flag(patches[i].Silent, unsaidPatch), orNull(patches[i].Number), m.ComparisonCorrected(i),
			confidence(c.Confidence))
	}
	for i, c := range m.Parsed.Claims {
		j := m.Verified.Judgements[i]
		placed("claims", i, c.Source, strings.ToLower(c.Phrase),
			m.ClaimIDs[i], c.Text, c.Phrase, string(c.Direction),
			string(j.Verdict), string(j.Evidence), j.Reason, toolOf(m, j), deref(j.Claimed), deref(j.Measured),
			orNull(string(j.Ground)), orNull(string(j.Cause)), m.Marks.Claims[i], confidence(c.Confidence),
			orNull(string(j.Sense)), orNull(j.Speedup), orNull(m.Verified.MeasuredSpeedup(i)), linking(&c))
	}
	for i, f := range m.Verified.Findings {
		placed("findings", i, f.Source, f.Text, f.Rule, f.Text, m.FindingsCorrected())
	}
	for i, s := range m.Parsed.Settings {
		placed("settings", i, s.Source, s.Name+"="+s.Value, s.Name, s.Value)
	}
	for i, e := range m.Parsed.Machines {
		placed("environments", i, e.Source, e.CPU+" "+strconv.Itoa(e.Cores)+" "+digits(e.MemoryGB),
			orNull(e.CPU), orNull(e.Cores), orNull(e.MemoryGB), m.Excerpt(e.Span))
	}
	for _, run := range m.Parsed.Runs {
		for _, p := range run.Progress {
			a.row("progress", key, run.ID, p.Seconds, p.Rate, orNull(p.LatencyMS))
		}
		for _, p := range run.Parts {
			a.row("run_parts", key, run.ID, orNull(p.Script), orNull(p.Statement), orNull(p.Weight), orNull(p.TPS), p.LatencyMS)
		}
	}
}

// The bits of the column "unsaid": what a row may take from an earlier mail. The views have the same numbers.
const (
	unsaidVersion uint8 = 1 << iota
	unsaidMachine
	unsaidWorkload
	unsaidPatch
)

func flag(set bool, bit uint8) uint8 {
	if set {
		return bit
	}
	return 0
}

func unsaid(r *parser.Result) uint8 {
	if r.Quoted {
		return 0
	}
	silent := r.Conditions.Silent
	return flag(silent.Version, unsaidVersion) | flag(silent.Machine, unsaidMachine) | flag(silent.Workload, unsaidWorkload)
}

func confidence(p float64) driver.Value { return deref(checked.Confidence(p)) }

func linking(c *parser.Claim) driver.Value {
	if len(c.Results) == 0 {
		return nil
	}
	return confidence(c.Linking)
}

// shared returns what two sides have in common, or nil.
func shared[T comparable](a, b T) driver.Value {
	if a != b {
		return nil
	}
	return orNull(a)
}

func toolOf(m *checked.Mail, j verify.Judgement) driver.Value {
	if len(j.Comparisons) == 0 {
		return nil
	}
	return orNull(m.Result(m.Verified.Comparisons[j.Comparisons[0]].Baseline.Results[0]).Tool)
}
