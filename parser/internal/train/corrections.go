package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/correction"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/parser/internal/model"
)

// loadCorrections makes labels of the readings that exported corrections give. Their mail is looked for in an archive.
func loadCorrections(files []string, archive string) (posts []*post, err error) {
	if archive == "" {
		return nil, errors.New("give -mail, the mail that these corrections are for")
	}
	waiting := map[string]string{}
	for _, path := range files {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		f, err := correction.Read(string(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		waiting[f.MessageID] = string(text)
	}
	err = eachMessage(archive, func(m *ingest.Message) error {
		if m.Correction = waiting[m.ID]; m.Correction == "" {
			return nil
		}
		delete(waiting, m.ID)
		mail, err := checked.Check(m)
		if err == nil && mail.Marks.Misfit != "" {
			err = fmt.Errorf("the correction of %s no longer fits: %s", m.ID, mail.Marks.Misfit)
		}
		posts = append(posts, &post{name: m.ID, message: m, mail: checked.Text(m), labels: labelsOf(mail)})
		return err
	})
	if err == nil && len(waiting) > 0 {
		err = fmt.Errorf("%s lacks the mail of %d corrections", archive, len(waiting))
	}
	return posts, err
}

func eachMessage(archive string, do func(*ingest.Message) error) error {
	for path, err := range ingest.Files(archive) {
		f, openErr := os.Open(path)
		if err := errors.Join(err, openErr); err != nil {
			return err
		}
		for item, unread := range ingest.Read(path, f) {
			if unread == nil && err == nil {
				m, _ := item.Decode()
				err = do(m)
			}
		}
		if err := errors.Join(err, f.Close()); err != nil {
			return err
		}
	}
	return nil
}

func labelsOf(m *checked.Mail) (l labels) {
	for _, r := range m.Parsed.Results {
		if at := model.Place(r.Span); isSpeed(r) && r.Headline {
			l.Results = append(l.Results, &labelledResult{
				Value: r.Value, Kind: string(r.Kind), Variant: r.Variant, Role: string(r.Role), Setup: strconv.Itoa(r.Setup), at: &at,
			})
		} else {
			l.Optional, l.doubtful = append(l.Optional, r.Value), append(l.doubtful, at)
		}
	}
	for i, c := range m.Parsed.Claims {
		label := &labelledClaim{Anchor: c.Phrase, Verdicts: []string{string(m.Verified.Judgements[i].Verdict)}, at: []model.Place{phraseOf(m, c)}}
		for _, id := range c.Results {
			label.Setups = append(label.Setups, strconv.Itoa(m.Result(id).Setup))
		}
		label.Setups = slices.Compact(label.Setups)
		l.Claims = append(l.Claims, label)
	}
	return l
}

// phraseOf returns where a claim's phrase stands or, if that is wrapped, its sentence.
func phraseOf(m *checked.Mail, c parser.Claim) model.Place {
	if at := strings.Index(checked.Text(m.Message).Text(c.Span), c.Phrase); at >= 0 {
		return model.Place{Part: c.Part, Start: c.Start + at, End: c.Start + at + len(c.Phrase)}
	}
	return model.Place(c.Span)
}
