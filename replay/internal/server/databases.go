package server

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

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
	err := s.Admin.Exec(ctx, fmt.Sprintf("CREATE DATABASE %s OWNER %s %s", name, pgx.Identifier{s.Login.User}.Sanitize(), options))
	for _, setting := range sortedKeys(s.sessions) {
		if err == nil {
			err = s.Admin.SetForDatabase(ctx, s.Login.User, name, setting, s.sessions[setting])
		}
	}
	return err
}
