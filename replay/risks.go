package replay

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
	"github.com/hearsay/hearsay/replay/internal/script"
	"github.com/hearsay/hearsay/replay/internal/settings"
)

// plainConfigure is the options of configure that name no program or file.
var plainConfigure = regexp.MustCompile(`^(--(with|without|enable|disable)-[\w-]+(=\w+)?|(C|CXX|CPP)FLAGS=(-(O|g|m|D|W|fno-)[\w=-]* *)*)$`)

// Risks lists what in the plan could do more than run a benchmark, each with its place.
func (p *Plan) Risks() []string {
	var risks []string
	add := func(format string, args ...any) {
		if text := fmt.Sprintf(format, args...); !slices.Contains(risks, text) {
			risks = append(risks, text)
		}
	}
	for i, given := range []map[string]string{p.Settings, p.Baseline.Settings, p.Candidate.Settings} {
		for _, name := range sortedKeys(given) {
			leftAtDefault := i == 0 && !p.Own
			if use := settings.UseOf(name, given[name]); use == settings.Apply || use == settings.Ignore && leftAtDefault {
				continue
			}
			why := "is not on the list of harmless settings"
			if !settings.Known(name) {
				why += ", or is misspelt"
			}
			add("%s = %s%s %s", name, given[name], p.where("setting "+name), why)
		}
	}
	risks = appendNew(risks, p.dangers(p.ownSQL...)...)
	// On a running server trust is not enough, and Run says what is.
	if p.Superuser && !p.ownSuperuser && !p.hasOnlyOwnSQL() && !p.usesRunningServer() {
		add("the SQL runs as a superuser")
	}
	risks = appendNew(risks, p.fileRisks()...)
	for _, side := range p.sides() {
		for _, f := range side.Patches {
			add("building the patch %s runs its code", f.Name)
		}
	}
	for _, c := range p.stray {
		if p.Baseline.Build == c {
			add("the mail's base %.12s is on no main or release branch, and building it runs its code", c)
		} else if p.Candidate.Build == c {
			add("the mail's commit %.12s is on no main or release branch, and building it runs its code", c)
		}
	}
	for _, option := range p.Configure {
		if !plainConfigure.MatchString(option) && !slices.Contains(p.ownConfigure, option) {
			add("configure's option %s can name a program", option)
		}
	}
	return appendNew(risks, p.Building.risks(p.ownBuilding)...)
}

// dangers lists the commands of the scripts that may do more than send SQL, except in some scripts.
func (p *Plan) dangers(except ...string) (all []string) {
	for _, s := range only(p.scripts(), func(s parsed) bool { return !slices.Contains(except, s.of) }) {
		for _, d := range script.Dangers(s.Script, s.dialect) {
			all = append(all, fmt.Sprintf("line %d of the %s%s %s: %s", d.Line, s.of, p.where(s.of), d.Why, d.Text))
		}
	}
	return all
}

// NamedBy puts the plan's builds among its [Plan.Risks], since only a source such as a "job" vouches for them. Exempt are
// the given install prefixes, the revisions of the project's own history, and what [Plan.SetBuilds] names afterwards.
func (p *Plan) NamedBy(source string, installs []string) {
	p.namedBy = source
	for _, side := range p.sides() {
		if i := slices.IndexFunc(installs, func(prefix string) bool { return sameFolder(prefix, side.Build) }); i >= 0 {
			side.Build = installs[i] // a link could be turned elsewhere after this look
		} else if side.Build != "" {
			p.fileBuilds = append(p.fileBuilds, side.Build)
		}
	}
}

func sameFolder(a, b string) bool {
	one, errA := os.Stat(a)
	other, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(one, other)
}

// fileRisks lists the builds that only a plan file, a job or a report vouches for.
func (p *Plan) fileRisks() (risks []string) {
	for _, side := range p.sides() {
		switch {
		case slices.Contains(p.fileCommits, side.Build):
			risks = append(risks, fmt.Sprintf("the %s's commit %.12s is on no main or release branch, and building it runs its code", p.namedBy, side.Build))
		case !slices.Contains(p.fileBuilds, side.Build) || isRevision(side.Build):
		case postgres.IsURL(side.Build):
			risks = append(risks, fmt.Sprintf("the %s names the server %s, which would get your credentials and the SQL", p.namedBy, side.Build))
		default:
			risks = append(risks, fmt.Sprintf("the %s names the install %s, whose programs would be run", p.namedBy, side.Build))
		}
	}
	return risks
}

func (p *Plan) where(of string) string {
	if i := slices.IndexFunc(p.Origins, func(o Origin) bool { return o.Of == of }); i >= 0 && p.Origins[i].Where != "" {
		return " (" + p.Origins[i].Where + ")"
	}
	return ""
}

// exposed refuses a mail's SQL where only an ordinary role would hold it back, on a server with published ways out of one.
func (s *session) exposed(install *postgres.Install) error {
	_, why := sandbox.Bubblewrap()
	if why == nil || s.Trust || !s.plan.hasSQL() || s.plan.hasOnlyOwnSQL() || install.Supported(time.Now()) {
		return nil
	}
	return fmt.Errorf("refused: PostgreSQL %s gets no security fixes, so SQL may become its superuser, and there is no sandbox (%w); "+
		"read the plan, and pass --trust to allow it", install.Version, why)
}

// SetSuperuser has the SQL run as a superuser because the user says so, which needs no trust.
// On a running server that is the URL's user, and nothing that a mail, a file or a stored plan says can stand in for this call.
func (p *Plan) SetSuperuser() { p.Superuser, p.ownSuperuser = true, true }

func (p *Plan) usesRunningServer() bool {
	return postgres.IsURL(p.Baseline.Build) || postgres.IsURL(p.Candidate.Build)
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
