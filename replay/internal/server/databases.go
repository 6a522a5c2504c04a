package server

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/hearsay/hearsay/replay/internal/postgres"
)

// Database returns the address of one of our databases, for the role that the SQL runs as.
func (s *Server) Database(name string) postgres.Address {
	if s.guest != nil {
		name = s.guest.Name + "_" + name
	}
	return s.Login.In(name)
}

// CreateDatabase makes a database whose sessions have the side's settings.
func (s *Server) CreateDatabase(ctx context.Context, name, options string) error {
	err := s.Admin.ExecOnceIdle(ctx, fmt.Sprintf("CREATE DATABASE %s OWNER %s %s", name, pgx.Identifier{s.Login.User}.Sanitize(), options))
	for _, setting := range sortedKeys(s.sessions) {
		if err == nil {
			err = s.Admin.SetForDatabase(ctx, s.Login.User, name, setting, s.sessions[setting])
		}
	}
	return err
}

// DropDatabase drops one of our databases.
func (s *Server) DropDatabase(ctx context.Context, db postgres.Address) error {
	return s.Admin.ExecOnceIdle(ctx, "DROP DATABASE "+db.Database)
}

// Copy makes a fresh copy of a database. A copy of its files ends in a checkpoint, so that the first change to each page
// logs all of it. A logged one leaves the pages as they are long after a checkpoint.
func (s *Server) Copy(ctx context.Context, db postgres.Address, logged bool) (postgres.Address, error) {
	fresh, template := db.In(db.Database+"_run"), "TEMPLATE "+db.Database
	if logged {
		return fresh, s.CreateDatabase(ctx, fresh.Database, template+" STRATEGY WAL_LOG")
	}
	if s.CreateDatabase(ctx, fresh.Database, template+" STRATEGY FILE_COPY") == nil {
		return fresh, nil
	}
	return fresh, s.CreateDatabase(ctx, fresh.Database, template) // a server that knows no strategies has only this one
}

// CanCopy reports whether a database is free of prepared transactions, which keep it from being copied or dropped.
// A setup leaves one to hold back vacuum.
func (s *Server) CanCopy(ctx context.Context, db postgres.Address) (bool, error) {
	n, err := number(ctx, s.Admin, "SELECT count(*) FROM pg_catalog.pg_prepared_xacts WHERE database = $1", db.Database)
	return n == 0, err
}

// CanLogCopy reports whether the server can make a logged copy of a database of some size, and start no checkpoint by it.
func (s *Server) CanLogCopy(ctx context.Context, size int64) bool {
	if s.Setting("wal_level") == "minimal" || size > s.WALPerCheckpoint()*2/3 {
		return false
	}
	// It reads the options before it looks for the template.
	const noSuchDatabase = "3D000"
	none := s.Database("none").Database
	refusal, _ := errors.AsType[*pgconn.PgError](s.Admin.Exec(ctx, fmt.Sprintf("CREATE DATABASE %s TEMPLATE %[1]s STRATEGY WAL_LOG", none)))
	return refusal != nil && refusal.Code == noSuchDatabase
}

// Size returns a database's size in bytes.
func (s *Server) Size(ctx context.Context, db postgres.Address) (int64, error) {
	return number(ctx, db, "SELECT pg_catalog.pg_database_size(pg_catalog.current_database())")
}

func number(ctx context.Context, db postgres.Address, query string, args ...any) (n int64, err error) {
	err = db.With(ctx, func(conn *pgx.Conn) error { return conn.QueryRow(ctx, query, args...).Scan(&n) })
	return n, err
}
