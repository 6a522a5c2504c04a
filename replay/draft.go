package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hearsay/hearsay/replay/internal/draft"
	"github.com/hearsay/hearsay/replay/internal/postgres"
	"github.com/hearsay/hearsay/replay/internal/sandbox"
)

// A Drafter has a language model draft what a plan lacks.
type Drafter struct {
	// Ask returns the model's answer to a prompt.
	Ask func(ctx context.Context, prompt string) (string, error)
	// Consent is shown each draft before any of it runs. Its error ends the drafting.
	Consent func(*Plan) error
	// Installs are prefixes on this machine. A draft is tried on one, unless the plan's builds are installs.
	Installs []string
	// Step, if set, is told what is being done.
	Step func(string)
}

// draftTrialTime bounds the trial of one draft.
const draftTrialTime = 2 * time.Minute

// A refusal is what is wrong with an answer, which another may mend.
type refusal struct{ error }

// Draft returns a copy of a plan from [NewPlan], not yet fitted, with what the model has drafted for it.
// The draft has then run on a throw-away cluster, as an ordinary role. A refused one is asked for once more.
func (d Drafter) Draft(ctx context.Context, p *Plan) (_ *Plan, err error) {
	g := p.gaps()
	if len(g.lacks) == 0 {
		return nil, errors.New("it lacks nothing that a model may draft")
	}
	if err := g.plan.triable(); err != nil {
		return nil, fmt.Errorf("no draft could be tried, since %w", err)
	}
	prompt, err := g.question().Prompt()
	if err != nil {
		return nil, err
	}
	s := &session{Options: Options{Installs: d.Installs, Step: d.Step}, plan: p}
	if s.box, err = sandbox.New(); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	install := s.atHand(ctx)
	if install == nil {
		return nil, errors.New("there is no PostgreSQL here to try a draft on; install one, or give its prefix with --baseline")
	}
	for last := false; ; last = true {
		s.step("asking the reader for a draft")
		answer, err := d.Ask(ctx, prompt)
		if err != nil {
			return nil, err
		}
		filled, err := d.take(ctx, s, install, g, answer)
		switch {
		case !errors.As(err, new(refusal)):
			return filled, err
		case last:
			return nil, fmt.Errorf("the draft was refused twice: %s", strings.ReplaceAll(err.Error(), "\n", "; "))
		}
		prompt += draft.Again(answer, err)
	}
}

// take checks an answer, and tries it.
func (d Drafter) take(ctx context.Context, s *session, install *postgres.Install, g gaps, text string) (*Plan, error) {
	answer, err := draft.Read(text)
	if err != nil {
		return nil, refusal{err}
	}
	if answer.Cannot != "" {
		return nil, fmt.Errorf("the model says that it cannot: %.300q", answer.Cannot)
	}
	p, err := g.fill(answer)
	if err != nil {
		return nil, refusal{err}
	}
	if err := d.Consent(p); err != nil {
		return nil, err
	}
	s.plan = p
	s.step("trying the draft on PostgreSQL %s", install.Version)
	limited, cancel := context.WithTimeout(ctx, draftTrialTime)
	defer cancel()
	switch err := s.tryBoth(limited, install); {
	case err == nil:
		return p, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, errNoCluster):
		return nil, err
	case limited.Err() != nil:
		return nil, refusal{fmt.Errorf("its trial had not ended after %s", draftTrialTime)}
	default:
		return nil, refusal{fmt.Errorf("its trial on PostgreSQL %s failed: %w", install.Version, err)}
	}
}

// triable says why a plan's SQL cannot be run with no trust and no rights, or returns nil.
func (p *Plan) triable() error {
	if p.Superuser {
		return errors.New("the mail's SQL needs a superuser")
	}
	if dangers := p.dangers(); len(dangers) > 0 {
		return errors.New(dangers[0])
	}
	return p.readable()
}

// draftedLead starts the deviation for a drafted value.
const draftedLead = "a model drafted the "

func (p *Plan) noteDrafted(of string) {
	p.note(of, drafted, "by a model, from the mail's words")
	p.declareDrafts()
}

// declareDrafts gives each drafted value its deviation, also where that was taken out of a plan file.
func (p *Plan) declareDrafts() {
	for _, o := range p.Origins {
		if o.How == drafted {
			p.deviate("%s%s", draftedLead, o.Of)
		}
	}
}

func (p *Plan) isDrafted(of string) bool {
	return slices.ContainsFunc(p.Origins, func(o Origin) bool { return o.Of == of && o.How == drafted })
}

func (p *Plan) hasDrafts() bool { return len(after(draftedLead, p.Deviations)) > 0 }
