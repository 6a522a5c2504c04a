package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/reader"
	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

// A rereading is one run of reread. The warehouse is open only while it takes mail out or puts answers in.
type rereading struct {
	*app
	*readingList
	model reader.Model
	jobs  int

	unstored     []warehouse.Answer
	read, failed int
}

// A task is one question, and the mails that are put in its words.
type task struct {
	question *reader.Question
	mails    []*ingest.Message
	answer   string
	err      error
}

func (r *rereading) run(ctx context.Context) (err error) {
	const heldAtOnce = 200 // mails in memory
	for ids := range slices.Chunk(r.ids, max(heldAtOnce, r.jobs)) {
		if err = r.readSome(ctx, ids); err != nil {
			break
		}
	}
	r.log.Status("")
	err = cmp.Or(r.store(ctx), err)
	r.out.Printf("Read %s.\n", phrase.Count(r.read, "mail"))
	if r.failed > 0 {
		r.out.Printf("Could not read %s; see: %s\n", phrase.Count(r.failed, "mail"), render.Safe(r.hints().Problems()))
	}
	if err == nil && r.read == 0 && r.failed > 0 {
		return errReported
	}
	return err
}

func (r *rereading) readSome(ctx context.Context, ids []string) error {
	tasks, err := r.tasks(ctx, ids)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r.showProgress()
	done := r.ask(ctx, tasks)
	for t := range done {
		r.take(t)
		if len(done) > 0 || err != nil { // those that are ready are stored together
			continue
		}
		// While another process has the warehouse, the answers wait for the next turn.
		r.log.Status("")
		if err = r.store(ctx); errors.Is(err, warehouse.ErrBusy) {
			err = nil
		} else if err != nil {
			stop()
		}
		r.showProgress()
	}
	return cmp.Or(err, ctx.Err())
}

// tasks leaves out the mails that another run has read meanwhile.
func (r *rereading) tasks(ctx context.Context, ids []string) (tasks []*task, err error) {
	byDigest := map[string]*task{}
	err = r.reading(ctx, func(w *warehouse.Warehouse) error {
		for m, err := range w.Unanswered(ctx, ids) {
			if err != nil {
				return err
			}
			q, err := reader.NewQuestion(m)
			if err != nil {
				tasks = append(tasks, &task{mails: []*ingest.Message{m}, err: err})
				continue
			}
			t := byDigest[q.Digest()]
			if t == nil {
				t = &task{question: q, answer: r.answerTo(q)}
				tasks, byDigest[q.Digest()] = append(tasks, t), t
			}
			t.mails = append(t.mails, m)
		}
		return nil
	})
	return tasks, err
}

// ask sends back each task once it has an answer or has failed. One that is interrupted has done neither.
func (r *rereading) ask(ctx context.Context, tasks []*task) <-chan *task {
	done := make(chan *task, len(tasks))
	go func() {
		defer close(done)
		var group errgroup.Group
		group.SetLimit(r.jobs)
		for _, t := range tasks {
			group.Go(func() error {
				if t.answer == "" && t.err == nil {
					t.answer, t.err = t.question.Ask(ctx, r.model)
				}
				if t.err == nil || ctx.Err() == nil {
					done <- t
				}
				return nil
			})
		}
		_ = group.Wait() // each task keeps its own error
	}()
	return done
}

func (r *rereading) take(t *task) {
	for _, m := range t.mails {
		answer := warehouse.Answer{Message: m, Text: t.answer, Err: t.err}
		if t.err == nil {
			answer.Question = t.question.Digest()
			r.known[answer.Question] = t.answer
		} else {
			r.log.Status("")
			r.warn("the parser's reading of %s stands: %v", m.ID, t.err)
		}
		r.unstored = append(r.unstored, answer)
	}
}

// store outlasts an interrupt, since the answers are paid for.
func (r *rereading) store(ctx context.Context) error {
	if len(r.unstored) == 0 {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	return r.changing(ctx, func(w *warehouse.Warehouse) error {
		if err := w.StoreAnswers(ctx, r.unstored...); err != nil {
			return err
		}
		for _, answer := range r.unstored {
			if answer.Err == nil {
				r.read++
			} else {
				r.failed++
			}
		}
		r.unstored = nil
		return nil
	})
}

func (r *rereading) showProgress() {
	r.log.Status(fmt.Sprintf("%d of %s", r.read+r.failed+len(r.unstored), phrase.Count(len(r.ids), "mail")))
}
