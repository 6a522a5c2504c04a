package server

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"

	"github.com/hearsay/hearsay/replay/internal/postgres"
)

// Rights are what the SQL is seen to need on a running server, and what the user has consented to there.
type Rights struct {
	Need        string // what in it needs more than a scratch role, if anything
	Escape      string // a command of it that a client carries out by itself, if any
	OnlyBuiltin bool   // there is no SQL but a tool's built-in test

	Superuser, Trust bool // the flags
}

// Visit connects to a side's running server, and settles who the SQL runs as there.
func (s *Server) Visit(ctx context.Context, url string, r Rights) (err error) {
	if s.guest, err = postgres.Visit(ctx, s.Box, url); err != nil {
		return err
	}
	s.Admin = s.guest.Address
	s.Version, _ = postgres.ParseVersion(s.guest.Version)
	s.Hash = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, s.guest.Host, s.guest.Port, s.guest.Version)))
	if s.Login, err = s.login(ctx, r); err == nil && s.Login.User == s.Admin.User {
		s.Deviate("on %s the workload runs as the URL's user, not as a scratch role", s.Build)
	}
	return err
}

// login returns the scratch role, unless the user has consented to more. It is a login of its own and no SET ROLE,
// which any statement could undo, so it is the server that keeps the SQL to the scratch databases.
func (s *Server) login(ctx context.Context, r Rights) (nobody postgres.Address, _ error) {
	if r.Superuser {
		return s.Admin, nil
	}
	role, noRole := s.guest.NewRole(ctx)
	switch {
	case noRole == nil && r.Need != "":
		return nobody, fmt.Errorf("refused: %s, and on a running server SQL runs only as a scratch role; %s", r.Need, s.offer("--superuser"))
	case noRole == nil && r.Escape != "" && !r.Trust:
		return nobody, fmt.Errorf("refused: %s; on a running server that could log in elsewhere, so pass --trust to allow it", r.Escape)
	case noRole == nil:
		return role, nil
	case r.OnlyBuiltin:
		return s.Admin, nil
	case s.guest.Superuser:
		return nobody, fmt.Errorf("refused: no scratch role can be had there, and --trust alone allows no superuser; %s. The cause: %w", s.offer("--superuser"), noRole)
	case !r.Trust:
		return nobody, fmt.Errorf("refused: no scratch role can be had there; %s. The cause: %w", s.offer("--trust"), noRole)
	}
	return s.Admin, nil
}

func (s *Server) offer(flag string) string {
	return fmt.Sprintf("pass %s to run the SQL as %s, with all that user's rights over the server's other databases, roles and settings", flag, s.Admin.User)
}

// denied finds a want of rights in an error. psql and pgbench give the words, and pgx also the code.
var denied = regexp.MustCompile(`SQLSTATE 42501|ERROR: +(permission denied|must be (owner|superuser|a? ?member)|must have )`)

// explainDenial names the flag for what the server has refused the scratch role.
func (s *Server) explainDenial(err error) error {
	if s.guest == nil || s.Login.User != s.guest.Name || !denied.MatchString(err.Error()) {
		return err
	}
	return fmt.Errorf("%w; on a running server SQL runs only as a scratch role; %s", err, s.offer("--superuser"))
}
