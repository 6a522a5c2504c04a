package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/rows"
	"github.com/hearsay/hearsay/internal/checked"
	"github.com/hearsay/hearsay/internal/mask"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

type mailData struct {
	Mail     *checked.Mail
	Archive  string // its address in a public archive
	Parts    []part
	Claims   []mailClaim
	Curves   []curve
	Tables   []table
	Replays  []shownReplay
	Repeated []repeated
	Commands []string
}

type mailClaim struct {
	ID, Text, Verdict, Evidence, Reason string
	Ground, Cause                       string
	Quoted                              bool
	FiguresID                           string // the earlier mail that has its figures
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

func mail(r *http.Request, w *warehouse.Warehouse) (http.Handler, error) {
	id := typed(r.PathValue("id"))
	found, err := w.Find(r.Context(), id)
	if err != nil {
		return nil, err
	}
	m, _ := checked.Check(found.Message) // a mail that cannot be parsed is still shown
	d := mailData{Mail: m, Curves: curves(m)}
	if u, err := url.Parse(m.URL); err == nil && (u.Scheme == "https" || u.Scheme == "http") {
		d.Archive = m.URL
	}
	d.Claims, err = claimsOf(r, w, m)
	d.Parts = parts(m, d.Claims)
	for _, figures := range render.FigureTables(m) {
		t := newTable(figures.Table)
		if figures.More > 0 {
			t.Note = "And " + grouped(figures.More) + " more."
		}
		d.Tables = append(d.Tables, t)
	}
	d.Commands = replayCommands(m, d.Claims)
	replays, replaysErr := w.Replays(r.Context(), m.ID)
	for _, report := range replays {
		d.Replays = append(d.Replays, shownReplay{report, newTable(render.ReplayTable(report)), render.ReplayFacts(report)})
	}
	for _, same := range render.RepeatedReplays(replays) {
		d.Repeated = append(d.Repeated, repeated{render.RepeatedCaption(same), newTable(render.SideBySide(same))})
	}
	return &page{template: "mail", Title: subjectOf(m.Subject), Data: d}, errors.Join(err, replaysErr)
}

// claimsOf returns a mail's claims, with the verdict from its thread where that has the figures.
func claimsOf(r *http.Request, w *warehouse.Warehouse, m *checked.Mail) ([]mailClaim, error) {
	var out []mailClaim
	for i, c := range m.Parsed.Claims {
		j := m.Verified.Judgements[i]
		out = append(out, mailClaim{ID: m.ClaimIDs[i], Text: mask.Text(c.Text), Quoted: c.Quoted,
			Verdict: string(j.Verdict), Evidence: string(j.Evidence), Reason: mask.Text(j.Reason), Ground: string(j.Ground), Cause: string(j.Cause)})
	}
	if len(out) == 0 || len(m.Verified.Comparisons) > 0 {
		return out, nil
	}
	a, err := rows.Ask(r.Context(), w, len(out), "FROM claims WHERE message_id = $1 AND figures_message_id IS NOT NULL", m.ID)
	for row := range a.Rows {
		if i := slices.Index(m.ClaimIDs, a.Text(row, "claim_id")); i >= 0 {
			c := &out[i]
			c.Verdict, c.Evidence, c.Reason, c.FiguresID = a.Text(row, "verdict"), a.Text(row, "evidence"), a.Text(row, "reason"), a.Text(row, "figures_message_id")
			c.Ground, c.Cause = a.Text(row, "ground"), a.Text(row, "cause")
		}
	}
	return out, err
}

// replayCommands returns a command for each own claim that has figures. They hold nothing from the mail but a hash.
func replayCommands(m *checked.Mail, claims []mailClaim) (commands []string) {
	for i, c := range claims {
		if !c.Quoted && (c.FiguresID != "" || len(m.Verified.Judgements[i].Comparisons) > 0) && len(commands) < 5 {
			commands = append(commands, "hearsay replay "+c.ID+" --baseline BUILD --candidate BUILD")
		}
	}
	return commands
}
