package web

import (
	"errors"
	"net/http"
	"net/url"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

type mailData struct {
	Mail       *checked.Mail
	Archive    string // its address in a public archive
	Citations  []warehouse.Citation
	RevertedBy string // of a commit
	Unread     string // why some of it has no results
	Model      string // says that one read it
	Corrected  string // what a correction does to it
	Correct    string // the command that makes one
	Parts      []part
	Claims     []*judgement
	Figures    figures
	Replays    []shownReplay
	Repeated   []repeated
}

// repeated is the replays of one claim, side by side.
type repeated struct {
	Caption string
	Table   table
}

type shownReplay struct {
	*replay.Report
	Table table
	Facts [][2]string
}

func (s *site) mail(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	ctx := r.Context()
	found, err := w.Find(ctx, typed(r.PathValue("id")))
	if err != nil {
		return nil, orNoSuch("mail", err)
	}
	m, unread := checked.Check(found.Message)
	d := mailData{Mail: m, Figures: figuresOf(m, r.FormValue("figures") == "all"), Correct: s.correctCommand(m)}
	if render.IsReadByModel(m) {
		d.Model = render.ModelNotice
	}
	if m.Correction != "" {
		d.Corrected = render.CorrectionNotice(m)
	}
	if unread != nil {
		d.Unread = unread.Error()
	}
	if u, err := url.Parse(m.URL); err == nil && (u.Scheme == "https" || u.Scheme == "http") {
		d.Archive = m.URL
	}
	if d.Claims, err = s.judgements(ctx, w, m); err != nil {
		return nil, err
	}
	if d.RevertedBy, err = w.RevertedBy(ctx, m.Message); err != nil {
		return nil, err
	}
	d.Parts = parts(m, d.Claims)
	d.Citations, err = w.Citations(ctx, m.ID)
	replays, replaysErr := w.Replays(ctx, m.ID)
	for _, report := range replays {
		d.Replays = append(d.Replays, shownReplay{report, newTable(render.ReplayTable(report)), s.replayFacts(report)})
	}
	for _, j := range d.Claims {
		j.takeReplays(replays)
	}
	for _, same := range render.RepeatedReplays(replays) {
		d.Repeated = append(d.Repeated, repeated{render.RepeatedCaption(same), newTable(render.SideBySide(same))})
	}
	return &page{template: "mail", Title: subjectOf(m.Subject), Data: d}, errors.Join(err, replaysErr)
}
