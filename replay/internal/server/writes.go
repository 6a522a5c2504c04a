package server

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

// SeesWrite reports whether anything on the server wrote while something was done. A transaction needs an ID to change a row
// or an object, and none to read. A server that does not show its IDs may give one to every transaction, so there the WAL tells.
func (s *Server) SeesWrite(ctx context.Context, do func() error) (bool, error) {
	mark, ownStep := s.nextTransaction, int64(1)
	before, err := mark(ctx)
	if postgres.IsUnknown(err) {
		mark, ownStep = s.walWritten, 0
		before, err = mark(ctx)
	}
	if err == nil {
		err = do()
	}
	if err != nil {
		return false, err
	}
	after, err := mark(ctx)
	return after > before+ownStep, err
}

func (s *Server) nextTransaction(ctx context.Context) (int64, error) {
	return number(ctx, s.Admin, "SELECT pg_catalog.txid_current()")
}

func (s *Server) walWritten(ctx context.Context) (int64, error) {
	c, err := s.Admin.Counters(ctx)
	if c.WALBytes == nil {
		return 0, cmp.Or(err, errors.New("it shows neither its transaction IDs nor its place in the WAL, so nothing tells whether a script writes"))
	}
	return *c.WALBytes, err
}

// collectorLag is how old the counts may be on a server that has a process to collect them, as before version 15.
const collectorLag = 700 * time.Millisecond

// CountsRows reports whether the server keeps the counts that [Server.WasWritten] goes by.
func (s *Server) CountsRows() bool { return s.Setting("track_counts") == "on" }

// WasWritten reports whether sessions that have ended are counted to have changed any row of a new database, one of its catalogs too.
func (s *Server) WasWritten(ctx context.Context, db postgres.Address) (bool, error) {
	if !s.CountsRows() {
		return false, nil
	}
	s.awaitIdle(ctx, db)
	for deadline := time.Now().Add(collectorLag); ; time.Sleep(collectorLag / 7) {
		n, err := number(ctx, s.Admin, "SELECT tup_inserted + tup_updated + tup_deleted FROM pg_catalog.pg_stat_database WHERE datname = $1", db.Database)
		if err != nil || n > 0 || time.Now().After(deadline) {
			return n > 0, err
		}
	}
}

// RowsWritten returns a running total of the rows that were changed in a database's own tables.
func (s *Server) RowsWritten(ctx context.Context, db postgres.Address) (int64, error) {
	s.awaitIdle(ctx, db)
	const query = "SELECT coalesce(sum(n_tup_ins + n_tup_upd + n_tup_del), 0)::bigint FROM pg_catalog.pg_stat_user_tables"
	unsettled := collectorLag - time.Since(s.restarted)
	n, err := number(ctx, db, query)
	// Just after a restart, a collector may take its file of a database's counts for current before it has written it.
	if err == nil && n == 0 && unsettled > 0 && s.Has("stats_temp_directory") {
		time.Sleep(unsettled)
		return number(ctx, db, query)
	}
	return n, err
}

// awaitIdle gives a database's sessions a moment to end, which is when they hand in their counts.
func (s *Server) awaitIdle(ctx context.Context, db postgres.Address) {
	for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if pids, err := s.Admin.Backends(ctx, db.Database); err != nil || len(pids) == 0 {
			return
		}
	}
}

// WALPerCheckpoint returns about how many bytes of WAL start a checkpoint.
func (s *Server) WALPerCheckpoint() int64 {
	const segment = 16 << 20
	if segments, err := strconv.ParseInt(s.Setting("checkpoint_segments"), 10, 64); err == nil {
		return segments * segment
	}
	return settings.Bytes("", s.Setting("max_wal_size")) / 2 // the rest is for what is logged while that one runs
}

// Checkpoints reports whether a run of some length that logs so many bytes a second would meet a checkpoint.
func (s *Server) Checkpoints(ctx context.Context, seconds, walPerSecond float64) (bool, error) {
	timeout, err := number(ctx, s.Admin, "SELECT setting::bigint FROM pg_catalog.pg_settings WHERE name = 'checkpoint_timeout'")
	return seconds >= float64(timeout) || seconds*walPerSecond >= float64(s.WALPerCheckpoint()), err
}
