package checked

import (
	"errors"
	"slices"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/correction"
	"github.com/hearsay/hearsay/parser"
)

// Uncorrected returns a message as it is read without its correction.
func Uncorrected(m *ingest.Message) *Mail {
	plain := *m
	plain.Correction = ""
	mail, _ := Check(&plain) // one that cannot be parsed has no results
	return mail
}

// editsOf returns a message's correction, at its places in the parser's report.
func editsOf(m *ingest.Message, report *parser.Report) *correction.Edits {
	file, err := correction.Read(m.Correction)
	if err != nil { // it was stored by a later version
		mistake := &correction.Mistake{Text: err.Error()}
		errors.As(err, &mistake)
		return &correction.Edits{Misfit: mistake}
	}
	return file.Resolve(Text(m), report)
}

// correct applies the message's correction. The claims that are left keep their ids.
func (m *Mail) correct() {
	all := slices.Clone(m.Parsed.Claims)
	m.Marks = correction.Apply(m.Parsed, editsOf(m.Message, m.Parsed))
	if m.Marks.Misfit == "" {
		m.Parsed.ReadBy = parser.ByPerson
	}
	for now, before := range m.Marks.Kept {
		if before == len(all) { // it is added
			all = append(all, m.Parsed.Claims[now])
		}
	}
	ids := claimIDs(m.ID, all)
	m.ClaimIDs = make([]string, len(m.Marks.Kept))
	for now, before := range m.Marks.Kept {
		m.ClaimIDs[now] = ids[before]
	}
}

// FiguresIn returns the id of the mail that a correction takes figures from, if there is one.
func (m *Mail) FiguresIn() string {
	for _, tie := range m.Marks.Ties {
		if tie.FiguresIn != "" {
			return tie.FiguresIn
		}
	}
	return ""
}

// CheckLender returns a mistake unless a thread has the mail, and the figures in it, that a correction names.
func (m *Mail) CheckLender(thread []*ingest.Message) error {
	id := m.FiguresIn()
	at := slices.IndexFunc(thread, func(o *ingest.Message) bool { return o.ID == id && o.ID != m.ID })
	var figures []parser.Result
	if at >= 0 {
		earlier, _ := Check(thread[at]) // one that cannot be parsed has no figures
		figures = newThread(m, earlier).figures
	}
	for n, c := range m.Parsed.Claims {
		tie := m.Marks.Ties[n]
		if tie.FiguresIn == "" {
			continue
		}
		if at < 0 {
			return tie.Refusal("its thread has no other mail " + id)
		}
		if err := tie.Tie(&c, figures); err != nil {
			return tie.Refusal("in " + id + ", " + err.Error())
		}
	}
	return nil
}

// ComparisonCorrected reports whether a correction bears on a comparison.
func (m *Mail) ComparisonCorrected(i int) bool {
	return m.Marks.Setups[m.Result(m.Verified.Comparisons[i].Baseline.Results[0]).Setup]
}

// FindingsCorrected reports whether the findings rest on corrected figures, as any of them may.
func (m *Mail) FindingsCorrected() bool { return len(m.Marks.Setups) > 0 }
