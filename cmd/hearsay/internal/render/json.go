package render

import (
	"time"

	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
)

// MailJSON is one message of "check --format json". Lists are never null, and unknown values always are.
type MailJSON struct {
	MessageID   string           `json:"message_id"`
	Subject     *string          `json:"subject"`
	Author      *string          `json:"author"`
	SentAt      *time.Time       `json:"sent_at"`
	URL         *string          `json:"url"`
	ReadBy      parser.ReadBy    `json:"read_by"`
	Results     []resultJSON     `json:"results"`
	Runs        []runJSON        `json:"runs"`
	Comparisons []comparisonJSON `json:"comparisons"`
	Claims      []claimJSON      `json:"claims"`
	Findings    []findingJSON    `json:"findings"`
	Settings    []settingJSON    `json:"settings"`
	Machines    []machineJSON    `json:"environments"`
	BaseCommit  *string          `json:"base_commit"`
	Correction  *correctionJSON  `json:"correction"`
}

type correctionJSON struct {
	Note    *string `json:"note"`
	Problem *string `json:"problem"`
}

type spanJSON struct {
	Part  int `json:"part"`
	Start int `json:"start"`
	End   int `json:"end"`
}

type resultJSON struct {
	ID         int          `json:"id"`
	Run        int          `json:"run"`
	Value      float64      `json:"value"`
	Unit       *string      `json:"unit"`
	Kind       parser.Kind  `json:"kind"`
	Metric     string       `json:"metric"`
	Basis      parser.Basis `json:"basis"`
	Setup      int          `json:"setup"`
	Headline   bool         `json:"headline"`
	Tool       *string      `json:"tool"`
	Workload   *string      `json:"workload"`
	Label      *string      `json:"label"`
	Variant    *string      `json:"variant"`
	Role       *parser.Role `json:"role"`
	Clients    *int         `json:"clients"`
	Threads    *int         `json:"threads"`
	Scale      *int         `json:"scale"`
	Duration   *float64     `json:"duration_s"`
	Version    *string      `json:"pg_version"`
	Cores      *int         `json:"cores"`
	MemoryGB   *float64     `json:"memory_gb"`
	Quoted     bool         `json:"quoted"`
	Excerpt    string       `json:"excerpt"`
	Span       spanJSON     `json:"span"`
	Corrected  bool         `json:"corrected"`
	Confidence *float64     `json:"confidence"`
}

type runJSON struct {
	ID           int            `json:"id"`
	Tool         string         `json:"tool"`
	Version      *string        `json:"version"`
	Mode         *string        `json:"query_mode"`
	Transactions *float64       `json:"transactions"`
	Failed       *float64       `json:"failed"`
	Aborted      bool           `json:"aborted"`
	Progress     []progressJSON `json:"progress"`
	Parts        []partJSON     `json:"parts"`
}

type progressJSON struct {
	Seconds   float64 `json:"seconds"`
	Rate      float64 `json:"rate"`
	LatencyMS float64 `json:"latency_ms"`
}

type partJSON struct {
	Script    *string  `json:"script"`
	Statement *string  `json:"statement"`
	TPS       *float64 `json:"tps"`
	LatencyMS float64  `json:"latency_ms"`
}

type comparisonJSON struct {
	Baseline     []int    `json:"baseline"`
	Candidate    []int    `json:"candidate"`
	Ratio        float64  `json:"ratio"`
	Speedup      *float64 `json:"speedup"`
	MeanRatio    *float64 `json:"mean_ratio"`
	Low          *float64 `json:"ci_low"`
	High         *float64 `json:"ci_high"`
	Evidence     string   `json:"evidence"`
	PatchVersion *int     `json:"patch_version"`
	Corrected    bool     `json:"corrected"`
	Confidence   *float64 `json:"confidence"`
}

type claimJSON struct {
	ID          string         `json:"claim_id"`
	Text        string         `json:"text"`
	Phrase      string         `json:"phrase"`
	Quoted      bool           `json:"quoted"`
	Verdict     string         `json:"verdict"`
	Evidence    string         `json:"evidence"`
	Ground      *parser.Ground `json:"ground"`
	Cause       *parser.Cause  `json:"cause"`
	Reason      string         `json:"reason"`
	Comparisons []int          `json:"comparisons"`
	Span        spanJSON       `json:"span"`
	Corrected   bool           `json:"corrected"`
	Confidence  *float64       `json:"confidence"`

	Sense           *verify.Sense `json:"sense"`
	ClaimedSpeedup  *float64      `json:"claimed_speedup"`
	MeasuredSpeedup *float64      `json:"measured_speedup"`
}

type findingJSON struct {
	Rule   string   `json:"rule"`
	Text   string   `json:"text"`
	Quoted bool     `json:"quoted"`
	Span   spanJSON `json:"span"`
}

type settingJSON struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type machineJSON struct {
	CPU      *string  `json:"cpu"`
	Cores    *int     `json:"cores"`
	MemoryGB *float64 `json:"memory_gb"`
}

// Known returns nil for a zero value, which stands for "not stated".
func Known[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// each maps a list, and never returns nil.
func each[A, B any](list []A, convert func(i int, a A) B) []B {
	out := make([]B, len(list))
	for i, a := range list {
		out[i] = convert(i, a)
	}
	return out
}

func printed(n parser.Number) *float64 {
	if n.Step == 0 {
		return nil
	}
	return &n.Value
}

// NewMailJSON converts a mail.
func NewMailJSON(m *checked.Mail) MailJSON {
	out := MailJSON{MessageID: m.ID, ReadBy: m.Parsed.ReadBy, Subject: Known(m.Subject), Author: Known(m.Author), SentAt: Known(m.Sent), URL: Known(m.URL), BaseCommit: Known(m.Parsed.BaseCommit)}
	if m.Correction != "" {
		out.Correction = &correctionJSON{Known(m.Marks.Note), Known(m.Marks.Misfit)}
	}
	out.Results = each(m.Parsed.Results, func(_ int, r parser.Result) resultJSON {
		return resultJSON{
			ID: r.ID, Run: r.Run, Value: r.Value, Unit: Known(r.Unit), Kind: r.Kind, Metric: r.Metric, Basis: r.Basis, Setup: r.Setup, Headline: r.Headline,
			Tool: Known(r.Tool), Workload: Known(r.Conditions.Workload), Label: Known(r.Label), Variant: Known(r.Variant), Role: Known(r.Role),
			Clients: Known(r.Clients), Threads: Known(r.Threads), Scale: Known(r.Scale), Duration: Known(r.Duration),
			Version: Known(r.Conditions.Version), Cores: Known(r.Conditions.Cores), MemoryGB: Known(r.Conditions.MemoryGB),
			Quoted: r.Quoted, Excerpt: m.Excerpt(r.Span), Span: spanJSON(r.Span), Corrected: m.Marks.Results[r.ID], Confidence: checked.Confidence(r.Confidence),
		}
	})
	out.Runs = each(m.Parsed.Runs, func(_ int, r parser.Run) runJSON {
		return runJSON{
			ID: r.ID, Tool: r.Tool, Version: Known(r.Version), Mode: Known(r.Mode), Aborted: r.Aborted,
			Transactions: printed(r.Totals.Processed), Failed: printed(r.Totals.Failed),
			Progress: each(r.Progress, func(_ int, p parser.Progress) progressJSON { return progressJSON(p) }),
			Parts: each(r.Parts, func(_ int, p parser.RunPart) partJSON {
				return partJSON{Known(p.Script), Known(p.Statement), Known(p.TPS), p.LatencyMS}
			}),
		}
	})
	patches := m.PatchVersions()
	out.Comparisons = each(m.Verified.Comparisons, func(i int, c verify.Comparison) comparisonJSON {
		j := comparisonJSON{Baseline: c.Baseline.Results, Candidate: c.Candidate.Results, Ratio: c.Ratio, Speedup: Known(c.Speedup), MeanRatio: Known(c.MeanRatio), Evidence: string(c.Evidence)}
		j.PatchVersion, j.Corrected, j.Confidence = Known(patches[i].Number), m.ComparisonCorrected(i), checked.Confidence(c.Confidence)
		if c.Interval != nil {
			j.Low, j.High = &c.Interval.Low, &c.Interval.High
		}
		return j
	})
	out.Claims = each(m.Parsed.Claims, func(i int, c parser.Claim) claimJSON {
		j := m.Verified.Judgements[i]
		return claimJSON{
			ID: m.ClaimIDs[i], Text: c.Text, Phrase: c.Phrase, Quoted: c.Quoted, Span: spanJSON(c.Span),
			Ground: Known(j.Ground), Cause: Known(j.Cause), Corrected: m.Marks.Claims[i], Confidence: checked.Confidence(c.Confidence),
			Sense: Known(j.Sense), ClaimedSpeedup: Known(j.Speedup), MeasuredSpeedup: Known(m.Verified.MeasuredSpeedup(i)),
			Verdict: string(j.Verdict), Evidence: string(j.Evidence), Reason: j.Reason, Comparisons: append([]int{}, j.Comparisons...),
		}
	})
	out.Findings = each(m.Verified.Findings, func(_ int, f verify.Finding) findingJSON {
		return findingJSON{f.Rule, f.Text, f.Quoted, spanJSON(f.Span)}
	})
	out.Settings = each(m.Parsed.Settings, func(_ int, s parser.Setting) settingJSON { return settingJSON{s.Name, s.Value} })
	out.Machines = each(m.Parsed.Machines, func(_ int, e parser.Machine) machineJSON {
		return machineJSON{Known(e.CPU), Known(e.Cores), Known(e.MemoryGB)}
	})
	return out
}
