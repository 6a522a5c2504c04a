package warehouse

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/replay"
)

// SaveReplay stores a replay with every run of it, in place of an earlier state of the same replay.
func (w *Warehouse) SaveReplay(ctx context.Context, r *replay.Report) error {
	report, err := json.Marshal(r)
	if err != nil {
		return err
	}
	plan, err := r.Plan.TOML()
	if err != nil {
		return err
	}
	return w.inTransaction(ctx, func(conn *sql.Conn) error {
		if err := deleteReplay(ctx, conn, r.ID); err != nil {
			return err
		}
		err := appendTo(conn, func(a *appenders) {
			a.row("replays", r.ID, orNull(r.Plan.MessageID), orNull(r.Plan.ClaimID), orNull(r.Plan.Claim), r.Started,
				r.Finished, string(r.Outcome), r.Control, string(plan), string(report))
			for i, c := range r.Cells {
				a.row("replay_cells", r.ID, i+1, c.Workload, c.Metric, c.Clients, c.Scale,
					deref(c.ClaimedRatio), deref(c.Ratio), deref(c.Low), deref(c.High), c.Rounds, string(c.Outcome), c.Summary)
			}
			for _, run := range r.Runs {
				a.row("replay_runs", r.ID, run.Cell, run.Round, run.Side, run.Started, run.TPS, run.LatencyMS, run.Transactions,
					deref(run.WALBytes), deref(run.Checkpoints), deref(run.Autovacuums), validText(run.Output))
			}
		})
		if err != nil || r.Plan.MessageID == "" {
			return err
		}
		ids := []string{identity.BareID(r.Plan.MessageID)}
		mails, err := readNamesakes(ctx, conn, ids)
		if err != nil {
			return err
		}
		return retieReplays(ctx, conn, ids, mails)
	})
}

func deleteReplay(ctx context.Context, conn *sql.Conn, id string) error {
	for _, name := range []string{"delete replay", "delete replay cells", "delete replay runs"} {
		if _, err := conn.ExecContext(ctx, statement(name), id); err != nil {
			return err
		}
	}
	return nil
}

// DeleteReplay removes the replay with exactly this id.
func (w *Warehouse) DeleteReplay(ctx context.Context, id string) error {
	return w.inTransaction(ctx, func(conn *sql.Conn) error { return discardReplay(ctx, conn, id) })
}

// discardReplay deletes a replay for good.
func discardReplay(ctx context.Context, conn *sql.Conn, id string) error {
	for _, name := range []string{"note deleted replay", "untie replay"} {
		if err := exec(ctx, conn, name, id); err != nil {
			return err
		}
	}
	return deleteReplay(ctx, conn, id)
}

// KnownReplays returns the ids of the replays that are stored, or were and have been deleted.
func (w *Warehouse) KnownReplays(ctx context.Context) (map[string]bool, error) {
	known := map[string]bool{}
	return known, each(ctx, w.db, "known replays", func(rows *sql.Rows) error {
		var id string
		err := rows.Scan(&id)
		known[id] = true
		return err
	})
}

// Replays returns the replays of a mail, or of all mail for "", oldest first.
func (w *Warehouse) Replays(ctx context.Context, messageID string) ([]*replay.Report, error) {
	return w.replays(ctx, "replays of", messageID)
}

// Replay returns the one replay whose id starts with id.
func (w *Warehouse) Replay(ctx context.Context, id string) (*replay.Report, error) {
	found, err := w.replays(ctx, "find replays", id)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 || id == "":
		return nil, fmt.Errorf("replay %s: %w in %s; 'hearsay replays' lists them", id, ErrNotFound, w.path)
	case len(found) > 1:
		return nil, fmt.Errorf("more than one replay's id starts with %s; give more of it", id)
	}
	return found[0], nil
}

func (w *Warehouse) replays(ctx context.Context, name, arg string) ([]*replay.Report, error) {
	var out []*replay.Report
	err := each(ctx, w.db, name, func(rows *sql.Rows) error {
		var text []byte
		var messageID, claimID string
		if err := rows.Scan(&text, &messageID, &claimID); err != nil {
			return err
		}
		r := &replay.Report{Plan: &replay.Plan{}}
		err := json.Unmarshal(text, r)
		r.Plan.MessageID, r.Plan.ClaimID = messageID, claimID // its mail may have another id by now
		out = append(out, r)
		return err
	}, arg)
	return out, err
}
