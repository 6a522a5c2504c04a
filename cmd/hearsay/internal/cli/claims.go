package cli

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) claimsCommand() *cobra.Command {
	var filter warehouse.ClaimFilter
	var format string
	cmd := &cobra.Command{
		Use:     "claims",
		Short:   "List the claims in the warehouse",
		Long:    "Claims lists claims, newest first, with the ids that show and replay take." + statuses + ".",
		Example: "  hearsay claims --verdict overstated,contradicted\n  hearsay claims --tool pgbench --year 2016 --search lock\n  hearsay claims --since 7d\n  hearsay claims --sense gain --min-speedup 2\n  hearsay claims --committed=false --evidence significant",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.claims(cmd.Context(), filter, format) },
	}
	a.dbFlag(cmd)
	filterFlags(cmd, &filter, "")
	formatFlag(cmd, &format, "how to write the list", "table", "csv", "json", "markdown")
	return cmd
}

func filterFlags(cmd *cobra.Command, filter *warehouse.ClaimFilter, when string) {
	f := cmd.Flags()
	f.StringSliceVar(&filter.Verdicts, "verdict", nil, when+"only these `verdicts`")
	f.StringSliceVar(&filter.Evidence, "evidence", nil, when+"only these `levels` of evidence")
	f.StringSliceVar(&filter.Grounds, "ground", nil, when+"only verdicts on these `grounds`")
	f.StringSliceVar(&filter.Causes, "cause", nil, when+"only claims that are unverifiable for these `causes`; figures_differ is a pointer for a reviewer, and no charge")
	f.StringSliceVar(&filter.Senses, "sense", nil, when+"only claims of these `senses`: gain, loss or none")
	f.Float64Var(&filter.MinSpeedup, "min-speedup", 0, when+"only claims of at least this `factor`; 1.2 is 20% faster")
	f.Float64Var(&filter.MaxSpeedup, "max-speedup", 0, when+"only claims of at most this `factor`; a loss is below 1")
	f.StringSliceVar(&filter.ReadBy, "read-by", nil, when+"only mail that these `readers` read: parser, model or person")
	f.StringVar(&filter.Tool, "tool", "", when+"only figures from this `tool`")
	f.StringVar(&filter.Author, "author", "", when+"only authors whose name has all these `words`")
	f.StringVar(&filter.Search, "search", "", when+"only claims that have all these `words` in their sentence, subject or author")
	f.BoolVar(&filter.Replayable, "replayable", false, when+"only claims whose plan lacks nothing; the view plans says what the others lack")
	f.VarPF(maybe{&filter.Committed}, "committed", "", when+"only claims of a commit, or of a thread that one cites; =false for the others").NoOptDefVal = "true"
	dateFlags(cmd, &filter.Since, &filter.Until, when)
	f.IntVar(&filter.Year, "year", 0, when+"only mail of this `year`")
	f.IntVar(&filter.Limit, "limit", 0, when+"at most `N` claims, the newest")
}

func checkFilter(f warehouse.ClaimFilter) error {
	return cmp.Or(checkWords("verdict", f.Verdicts, checked.Verdicts), checkWords("evidence", f.Evidence, checked.EvidenceLevels),
		checkWords("ground", f.Grounds, checked.Grounds), checkWords("cause", f.Causes, checked.Causes),
		checkWords("read-by", f.ReadBy, checked.Readers), checkWords("sense", f.Senses, checked.Senses),
		checkSpeedups(f.MinSpeedup, f.MaxSpeedup), checkPeriod(f.Since, f.Until))
}

func checkSpeedups(least, most float64) error {
	switch lower := min(least, most); {
	case lower < 0 || math.IsNaN(lower):
		return usageError("a speedup is a factor above 0, such as 1.2 for a gain or 0.8 for a loss")
	case most > 0 && least > most:
		return usageError("--min-speedup is above --max-speedup")
	}
	return nil
}

func (a *app) claims(ctx context.Context, filter warehouse.ClaimFilter, format string) error {
	if err := checkFilter(filter); err != nil {
		return err
	}
	var claims []warehouse.Claim
	err := a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
		claims, _, err = w.Claims(ctx, filter)
		return cmp.Or(err, a.noteNoCommits(ctx, w, filter.Committed))
	})
	if err != nil {
		return err
	}
	if format == "table" {
		a.claimsTable(claims)
		return nil
	}
	var rows [][]any
	for _, c := range claims {
		rows = append(rows, []any{c.ID, c.MessageID, orNil(c.Sent), orNil(c.Author), orNil(c.Subject), c.Text, c.Verdict, c.Evidence, c.Reason,
			c.Quoted, orNil(c.Ground), orNil(c.Cause), orNil(c.Commit), c.Corrected, orNil(c.RevertedBy), c.ReadBy, orNil(c.Confidence),
			orNil(c.Sense), orNil(c.ClaimedSpeedup), orNil(c.MeasuredSpeedup)})
	}
	return a.writeRows(format, []string{"claim_id", "message_id", "sent_at", "author", "subject", "text", "verdict", "evidence", "reason",
		"quoted", "ground", "cause", "commit", "corrected", "reverted_by", "read_by", "confidence", "sense", "claimed_speedup", "measured_speedup"}, rows)
}

// noteNoCommits keeps a filter on what was committed from passing for an answer where no history is loaded.
func (a *app) noteNoCommits(ctx context.Context, w *warehouse.Warehouse, committed *bool) error {
	if committed == nil {
		return nil
	}
	totals, err := w.CommitTotals(ctx)
	if err == nil && totals.Commits == 0 {
		a.warn("no commits are loaded, so nothing counts as committed; see 'hearsay ingest --commits'")
	}
	return err
}

func orNil[T comparable](v T) any {
	if render.Known(v) == nil {
		return nil
	}
	return v
}

// claimedChange is "gain 1.25x", or as much of that as is known.
func claimedChange(c warehouse.Claim) string {
	if c.ClaimedSpeedup == 0 {
		return c.Sense
	}
	return c.Sense + " " + strconv.FormatFloat(math.Round(c.ClaimedSpeedup*1000)/1000, 'f', -1, 64) + "x"
}

func (a *app) claimsTable(claims []warehouse.Claim) {
	if len(claims) == 0 {
		a.warn("no claim matches")
		return
	}
	table := render.Table{Heads: []string{"claim", "date", "author", "verdict", "evidence", "sense", "committed", "text"}, Right: make([]bool, 8)}
	for i, c := range claims {
		same := func(other warehouse.Claim) bool { return other.MessageID == c.MessageID && other.Text == c.Text }
		if i > 0 && same(claims[i-1]) || i+1 < len(claims) && same(claims[i+1]) {
			c.Text = "[" + c.Phrase + "] " + c.Text // one sentence with several claims
		}
		if c.Corrected {
			c.Verdict += " (corrected)"
		} else if c.ReadBy == string(parser.ByModel) {
			c.Verdict += " (read by a model)"
		}
		commit := render.ShortHash(c.Commit)
		if c.RevertedBy != "" {
			commit += " (reverted)"
		}
		date := ""
		if !c.Sent.IsZero() {
			date = c.Sent.Format(time.DateOnly)
		}
		table.Rows = append(table.Rows, []string{c.ID, date, c.Author, c.Verdict, c.Evidence, claimedChange(c), commit, c.Text})
	}
	table = table.Without("committed")
	widest := 0
	if a.out.IsTerminal {
		widest = max(30, a.out.Width-12*len(table.Heads))
	}
	a.out.Table(table, "", widest)
}
