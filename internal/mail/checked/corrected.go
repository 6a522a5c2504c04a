package checked

import (
	"errors"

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

// correct applies edits. The claims that are left keep their ids.
func (m *Mail) correct(edits []*correction.Edits) {
	if len(edits) == 0 {
		return
	}
	m.Marks = correction.Apply(m.Parsed, edits...)
	for now, before := range m.Marks.Kept {
		m.ClaimIDs[now] = m.ClaimIDs[before]
	}
	m.ClaimIDs = m.ClaimIDs[:len(m.Marks.Kept)]
}

// ComparisonCorrected reports whether a correction bears on a comparison.
func (m *Mail) ComparisonCorrected(i int) bool {
	return m.Marks.Setups[m.Result(m.Verified.Comparisons[i].Baseline.Results[0]).Setup]
}

// FindingsCorrected reports whether the findings rest on corrected figures, as any of them may.
func (m *Mail) FindingsCorrected() bool { return len(m.Marks.Setups) > 0 }
