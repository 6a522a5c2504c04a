package cli

import (
	"context"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/command"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/doctor"
	"github.com/hearsay/hearsay/replay"
)

// draftOptions are plan's flags for having a model draft what a plan lacks.
type draftOptions struct {
	readerOptions
	yes bool
}

// draft returns a plan with a model's draft or, with a warning, as it was. It fails only if it is interrupted.
func (a *app) draft(ctx context.Context, model *command.Command, plan *replay.Plan, yes bool) (*replay.Plan, error) {
	ctx, done := a.untilLogCloses(ctx)
	defer done()
	drafted, err := replay.Drafter{
		Ask: model.Ask, Installs: doctor.Prefixes(), Step: func(step string) { a.log.Status(step) },
		Consent: func(p *replay.Plan) error {
			a.log.Status("")
			a.log.Draft(p)
			return a.confirm(ctx, yes, "Try it on a throw-away server")
		},
	}.Draft(ctx, plan)
	a.log.Status("")
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		a.warn("nothing is drafted: %v", err)
		return plan, nil
	}
	return drafted, nil
}
