// Package pipeline wires the stages together: it reads mail on all cores and loads it into a warehouse.
package pipeline

import (
	"context"
	"errors"
	"io"
	"iter"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/checked"
)

// An Event is a mail that was read, or a problem with an input.
type Event struct {
	Mail    *checked.Mail
	Problem *ingest.Problem
}

// A Tally counts what a run could not do.
type Tally struct {
	// Unreadable is how many of the paths that the user named gave no mail at all.
	Unreadable int
}

// A job is a few items in a row. Jobs finish in any order and are handed on in the order of the input.
type job struct {
	items  []ingest.Item
	size   int
	events []Event
	done   chan struct{}
}

const jobBytes = 256 << 10

// Read decodes and checks the mail at the paths on all cores, and calls handle in the order of the input.
func Read(ctx context.Context, paths []string, stdin io.Reader, handle func(Event) error) (Tally, error) {
	var tally Tally
	workers := runtime.GOMAXPROCS(0)
	todo, inOrder := make(chan *job, 4*workers), make(chan *job, 4*workers)
	group, ctx := errgroup.WithContext(ctx)
	// The reader is outside the group, since a read from standard input cannot be interrupted.
	go func() {
		defer close(todo)
		defer close(inOrder)
		tally = split(paths, stdin, func(j *job) bool {
			select {
			case inOrder <- j:
				todo <- j
				return true
			case <-ctx.Done():
				return false
			}
		})
	}()
	for range workers {
		go func() {
			for j := range todo {
				j.run()
			}
		}()
	}
	group.Go(func() error {
		for {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case j, more := <-inOrder:
				if !more {
					return nil
				}
				<-j.done
				for _, e := range j.events {
					if err := handle(e); err != nil {
						return err
					}
				}
			}
		}
	})
	if err := group.Wait(); err != nil {
		return Tally{}, err
	}
	return tally, nil
}

func split(paths []string, stdin io.Reader, send func(*job) bool) (tally Tally) {
	j := &job{done: make(chan struct{})}
	flush := func() bool {
		full := j
		j = &job{done: make(chan struct{})}
		return send(full)
	}
	for _, path := range paths {
		mails, problems := 0, 0
		for item, err := range items(path, stdin) {
			var problem *ingest.Problem
			if errors.As(err, &problem) {
				problems++
				if !flush() {
					return tally
				}
				j.events = append(j.events, Event{Problem: problem})
				continue
			}
			mails++
			if j.items, j.size = append(j.items, item), j.size+item.Size(); j.size >= jobBytes && !flush() {
				return tally
			}
		}
		if mails == 0 && problems == 0 {
			j.events = append(j.events, Event{Problem: &ingest.Problem{Source: path, Reason: "the folder holds no mail"}})
		}
		if mails == 0 {
			tally.Unreadable++
		}
	}
	flush()
	return tally
}

func items(path string, stdin io.Reader) iter.Seq2[ingest.Item, error] {
	if path == "-" {
		return ingest.Read("standard input", stdin)
	}
	return func(yield func(ingest.Item, error) bool) {
		for file, err := range ingest.Files(path) {
			if err != nil {
				if !yield(ingest.Item{}, err) {
					return
				}
				continue
			}
			for item, err := range ingest.ReadFile(file) {
				if !yield(item, err) {
					return
				}
			}
		}
	}
}

func (j *job) run() {
	defer close(j.done)
	for _, item := range j.items {
		message, problems := item.Decode()
		mail, err := checked.Check(message)
		if err != nil {
			problems = append(problems, &ingest.Problem{Source: item.Source, Reason: err.Error()})
		}
		j.events = append(j.events, Event{Mail: mail})
		for _, p := range problems {
			j.events = append(j.events, Event{Problem: p})
		}
	}
	j.items = nil
}
