package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/pipeline"
	"github.com/hearsay/hearsay/replay"
	"github.com/hearsay/hearsay/warehouse"
)

// requestsFor works out what the arguments name, and returns a request for each of its messages.
func (a *app) requestsFor(ctx context.Context, checkout string, what []string) ([]replay.Request, error) {
	name := what[0]
	if len(what) > 1 {
		for _, path := range what {
			if !exists(path) {
				return nil, usageError("%q is no patch file; give one claim's id, file or revision, and pgbench's flags after --", path)
			}
		}
	}
	change, noCommit := commitNamed(ctx, checkout, name)
	switch {
	case errors.As(noCommit, new(*exitError)):
		return nil, noCommit
	case change != nil:
		return a.requestsOfCommit(ctx, name, change)
	case exists(name):
		change, err := replay.ReadSeries(what...)
		if err != nil {
			return nil, err
		} else if change != nil {
			return a.load(ctx, change, change.Messages())
		} else if len(what) > 1 {
			return nil, usageError("only patches can be given several at once")
		}
	}
	find := a.requestByID
	if name == "-" || ingest.IsURL(name) || exists(name) || strings.ContainsAny(name, "/.") && !strings.Contains(name, "@") {
		find = a.requestsInFile
	}
	requests, err := find(ctx, name)
	if err != nil && noCommit != nil {
		err = fmt.Errorf("%w; %w", err, noCommit)
	}
	return requests, err
}

var mayBeRevision = regexp.MustCompile(`^([0-9a-f]{7,64}|HEAD|master|main)$|^[^~].*[~^]\d*$`)

// commitNamed returns the commit that an argument names. If it might have named one and does not, the error says why.
func commitNamed(ctx context.Context, checkout, name string) (*replay.CodeChange, error) {
	switch {
	case name == "" || name == "-" || ingest.IsURL(name) || strings.ContainsAny(name[:1], "./"):
		return nil, nil
	case checkout == "" && !exists(name) && mayBeRevision.MatchString(name):
		return nil, errors.New("for a revision, give your git checkout with --source")
	case checkout == "":
		return nil, nil
	}
	change, err := replay.ReadCommit(ctx, checkout, name)
	switch {
	case change != nil && exists(name):
		return nil, usageError("%[1]s is both a file and a revision; write ./%[1]s for the file, or %[1]s^0 for the revision", name)
	case exists(name):
		return nil, nil
	case change == nil && err == nil && strings.Contains(name, ".."):
		err = errors.New("for a range of commits, give its last, and its base with --baseline")
	case change == nil && err == nil:
		err = fmt.Errorf("nor is it a revision in %s", checkout)
	}
	return change, err
}

var mayBeClaimID = regexp.MustCompile(`^[0-9a-f]{4,12}$`)

func (a *app) requestsOfCommit(ctx context.Context, name string, change *replay.CodeChange) ([]replay.Request, error) {
	if mayBeClaimID.MatchString(name) && exists(a.db) {
		if stored, err := a.requestByID(ctx, name); err == nil && stored[0].ClaimID != "" {
			return nil, usageError("%[1]s is both a claim's id and a revision; write more of the id %[2]s, or %[1]s^0 for the revision", name, stored[0].ClaimID)
		}
	}
	return a.load(ctx, change, change.Messages())
}

// withClaim picks the nth claim of each mail, or of a whole series. With 0 it leaves the choice to the planner.
func withClaim(requests []replay.Request, n int) ([]replay.Request, error) {
	if n == 0 || len(requests) == 1 || requests[0].Change == nil {
		for i := range requests {
			requests[i].Claim = n
		}
		return requests, nil
	}
	before := 0
	for _, r := range requests {
		mail, _ := checked.Check(r.Message) // the planner tells of any error
		if r.Claim = n - before; r.Claim <= len(mail.Parsed.Claims) {
			return []replay.Request{r}, nil
		}
		before += len(mail.Parsed.Claims)
	}
	return nil, fmt.Errorf("there is no claim %d: the series has %d; 'hearsay check' lists them", n, before)
}

func (a *app) requestByID(ctx context.Context, id string) (requests []replay.Request, err error) {
	err = a.reading(ctx, func(w *warehouse.Warehouse) error {
		r, err := storedClaim(ctx, w, id)
		requests = append(requests, r)
		return err
	})
	return requests, err
}

// storedClaim gathers what the planner needs to know of a claim or a mail in the warehouse.
func storedClaim(ctx context.Context, w *warehouse.Warehouse, id string) (replay.Request, error) {
	found, err := w.Find(ctx, id)
	if err != nil {
		return replay.Request{}, err
	}
	thread, err := w.Thread(ctx, found.Message.ID)
	return replay.Request{Message: found.Message, Figures: found.Figures, ClaimID: found.ClaimID, Thread: thread}, err
}

func (a *app) requestsInFile(ctx context.Context, path string) ([]replay.Request, error) {
	var messages []*ingest.Message
	var problem error
	inputs, _ := pipeline.Find([]string{path})
	err := pipeline.Read(ctx, inputs, pipeline.Options{Stdin: a.in}, func(e pipeline.Event) error {
		if e.Mail != nil {
			messages = append(messages, e.Mail.Message)
		} else if e.Problem != nil && problem == nil {
			problem = e.Problem
		}
		return nil
	})
	if err != nil || len(messages) == 0 {
		return nil, cmp.Or(err, problem)
	}
	return a.load(ctx, nil, messages)
}

// load puts messages into the warehouse, so that a replay has a claim to belong to.
func (a *app) load(ctx context.Context, change *replay.CodeChange, messages []*ingest.Message) (requests []replay.Request, err error) {
	err = a.writing(ctx, func(w *warehouse.Warehouse) error {
		if err := w.Add(ctx, messages...); err != nil {
			return err
		}
		for _, m := range messages {
			thread, err := w.Thread(ctx, m.ID)
			if err != nil {
				return err
			}
			// Patches that git wrote without threading still share their cover letter's SQL.
			if change != nil && len(thread) < len(messages) {
				thread = messages
			}
			requests = append(requests, replay.Request{Message: m, Thread: thread, Change: change})
		}
		return nil
	})
	return requests, err
}
