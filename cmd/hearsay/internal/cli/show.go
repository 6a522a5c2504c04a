package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) showCommand() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Show a mail or a claim with its evidence",
		Long: `Show prints a claim with its figures and replays, or a mail with all of that and its text.
ID is a claim's id, or the start of one, a Message-ID, or a commit's hash.` + statuses + ".",
		Example: "  hearsay show 2db590fb\n  hearsay show --format json lock-1@example.org",
		Args:    needsOne("a claim's id or a Message-ID"),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.show(cmd.Context(), args[0], format) },
	}
	a.dbFlag(cmd)
	formatFlag(cmd, &format, "how to write it", "text", "json")
	return cmd
}

func (a *app) show(ctx context.Context, id, format string) error {
	var found warehouse.Found
	var replays []*replay.Report
	var citations []warehouse.Citation
	var revertedBy string
	err := a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
		if found, err = w.Find(ctx, id); err == nil {
			replays, err = w.Replays(ctx, found.Message.ID)
		}
		if err == nil {
			citations, err = w.Citations(ctx, found.Message.ID)
		}
		if err == nil {
			revertedBy, err = w.RevertedBy(ctx, found.Message)
		}
		return err
	})
	if errors.Is(err, warehouse.ErrNotFound) && exists(id) {
		return fmt.Errorf("%s is a file, and show takes an id; 'hearsay check' reads a file", id)
	} else if err != nil {
		return err
	}
	mail, _ := checked.Check(found.Message) // a mail that cannot be parsed is still shown
	if found.Figures != nil {
		mail = checked.InThread(found.Message, found.Figures)
	}
	claim := -1
	if found.ClaimID != "" {
		if claim = slices.Index(mail.ClaimIDs, found.ClaimID); claim < 0 {
			return fmt.Errorf("this version of hearsay does not find claim %s in its mail; run 'hearsay reparse'", found.ClaimID)
		}
		replays = slices.DeleteFunc(replays, func(r *replay.Report) bool { return r.Plan.ClaimID != found.ClaimID })
	}
	if format == "json" {
		return a.writeJSON(struct {
			render.MailJSON
			Body       string                `json:"body"`
			Replays    []*replay.Report      `json:"replays"`
			Commits    []render.CitationJSON `json:"commits"`
			RevertedBy *string               `json:"reverted_by"`
		}{render.NewMailJSON(mail), mail.Body, append([]*replay.Report{}, replays...), render.NewCitationsJSON(citations), render.Known(revertedBy)})
	}
	a.out.Mail(mail, claim)
	if revertedBy != "" {
		a.out.Printf("\n  reverted by %s\n", render.ShortHash(revertedBy))
	}
	a.out.Citations(mail.Message, citations)
	for _, same := range render.RepeatedReplays(replays) {
		a.out.Printf("\n%s:\n", render.RepeatedCaption(same))
		a.out.Table(render.SideBySide(same), "  ", 0)
	}
	for _, r := range replays {
		a.out.Printf("\n")
		a.out.Replay(r)
		a.noteUnfinished(r)
	}
	if mail.URL != "" {
		a.out.Printf("\n%s\n", render.Safe(mail.URL))
	}
	if claim < 0 {
		a.out.Printf("\n%s", render.SafeLines(found.Message.Body))
		for _, file := range mail.Attachments {
			a.out.Printf("[attachment: %s, %s]\n", render.Safe(file.Name), phrase.Count(int(file.Size), "byte"))
		}
	}
	return nil
}
