package replay

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/script"
)

// SetSuperuser has the SQL run as a superuser because the user says so, which needs no trust.
// On a running server that is the URL's user, and nothing that a mail, a file or a stored plan says can stand in for this call.
func (p *Plan) SetSuperuser() { p.Superuser, p.ownSuperuser = true, true }

func (p *Plan) usesRunningServer() bool {
	return postgres.IsURL(p.Baseline.Build) || postgres.IsURL(p.Candidate.Build)
}

// visit connects to a side's running server, and settles who the SQL runs as there.
func (s *server) visit(ctx context.Context) (err error) {
	if s.guest, err = postgres.Visit(ctx, s.box, cmp.Or(s.url, s.Build)); err != nil {
		return err
	}
	s.admin = s.guest.Address
	if s.bench, err = s.login(ctx); err == nil && s.bench.User == s.admin.User {
		s.deviate("on %s the workload runs as the URL's user, not as a scratch role", s.Build)
	}
	return err
}

// login returns the scratch role, unless the user has consented to more. It is a login of its own and no SET ROLE,
// which any statement could undo, so it is the server that keeps the SQL to the scratch databases.
func (s *server) login(ctx context.Context) (nobody postgres.Address, _ error) {
	if s.plan.ownSuperuser {
		return s.admin, nil
	}
	role, noRole := s.guest.NewRole(ctx)
	need, escape := s.plan.beyondScratchRole(), s.plan.beyondSession()
	switch {
	case noRole == nil && need != "":
		return nobody, fmt.Errorf("refused: %s, and on a running server SQL runs only as a scratch role; %s", need, s.offer("--superuser"))
	case noRole == nil && escape != "" && !s.TrustOnServer:
		return nobody, fmt.Errorf("refused: %s; on a running server that could log in elsewhere, so pass --trust to allow it", escape)
	case noRole == nil:
		return role, nil
	case !s.plan.hasSQL() && !s.plan.Superuser: // only a tool's built-in test runs
		return s.admin, nil
	case s.guest.Superuser:
		return nobody, fmt.Errorf("refused: no scratch role can be had there, and --trust alone allows no superuser; %s. The cause: %w", s.offer("--superuser"), noRole)
	case !s.TrustOnServer:
		return nobody, fmt.Errorf("refused: no scratch role can be had there; %s. The cause: %w", s.offer("--trust"), noRole)
	}
	return s.admin, nil
}

func (s *server) offer(flag string) string {
	return fmt.Sprintf("pass %s to run the SQL as %s, with all that user's rights over the server's other databases, roles and settings", flag, s.admin.User)
}

// beyondScratchRole says what in the plan is seen to need more rights, or returns "". It only says so early: the server refuses the rest.
func (p *Plan) beyondScratchRole() string {
	for _, s := range p.scripts() {
		all := s.statements()
		if i := slices.IndexFunc(all, script.Statement.NeedsServerRights); i >= 0 {
			text, _, _ := strings.Cut(all[i].String(), "\n")
			return fmt.Sprintf("line %d of the %s needs rights over the server (%s)", all[i].Line, s.of, text)
		}
	}
	if p.Superuser {
		return "the SQL needs a superuser"
	}
	return ""
}

// beyondSession names a command that a client carries out by itself, as psql does \i and \!, or returns "".
// No role holds that back, and the user's own files are no exception.
func (p *Plan) beyondSession() string {
	if dangers := p.dangers(); len(dangers) > 0 {
		return dangers[0]
	}
	return ""
}

// denied finds a want of rights in an error. psql and pgbench give the words, and pgx also the code.
var denied = regexp.MustCompile(`SQLSTATE 42501|ERROR: +(permission denied|must be (owner|superuser|a? ?member)|must have )`)

// explainDenial names the flag for what the server has refused the scratch role.
func (s *server) explainDenial(err error) error {
	if s.guest == nil || s.bench.User != s.guest.Name || !denied.MatchString(err.Error()) {
		return err
	}
	return fmt.Errorf("%w; on a running server SQL runs only as a scratch role; %s", err, s.offer("--superuser"))
}
