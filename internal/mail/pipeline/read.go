// Package pipeline reads, decodes and checks mail on all cores, and hands it on in the order of the input.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/internal/mail/trailer"
	"github.com/hearsay/hearsay/internal/mail/words"
)

// An Event is one thing that happened to an input: it began, it gave a mail or a problem, or it was read to its end.
type Event struct {
	Input *Input
	// Begins is set when an input is read from its start.
	Begins   bool
	Mail     *checked.Mail
	Identity identity.Identity
	Words    []words.Word
	// Enclosed is set for a Mail that was inside another, unless it is the first of a digest and so stands for that.
	Enclosed bool
	Problem  *ingest.Problem
	// Kept is the Message-ID of the mail that has the Problem, if that is handed on all the same.
	Kept string
	// LeftOut is a mail that was not wanted. It has no other event.
	LeftOut *ingest.Message
	// Stamp is set at the end of an input that need not be read again. It is for the Loaded of the next run.
	Stamp string
	// Bytes is about how much of all the inputs has been read.
	Bytes int64

	item *ingest.Item // not yet decoded
}

// Options say what else Read takes.
type Options struct {
	Stdin io.Reader
	// Stored, if set, says which mail need not be parsed.
	Stored func(identity.Identity) bool
	// Unwanted, if set, says which mail to leave out.
	Unwanted func(*ingest.Message, identity.Identity) bool
	// Words asks for the words of each mail that is parsed.
	Words bool
}

// A job is a stretch of the input. Jobs finish in any order and are handed on in the order they were made.
type job struct {
	events  []Event
	size    int64 // undecoded
	counted int64 // in the budget
	done    chan struct{}
}

const (
	jobBytes  = 256 << 10
	jobEvents = 500
	// eventBytes is about what a mail takes apart from its text.
	eventBytes = 1 << 10
	// largeText is the size from which mails are parsed one at a time, since that takes many times their memory.
	largeText = 4 << 20
)

// Read calls handle with the events of the inputs, one at a time.
func Read(ctx context.Context, inputs []*Input, o Options, handle func(Event) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// Few jobs wait to be started, so that they are still in the processor's cache. Many may wait to be handed on.
	workers, room := runtime.GOMAXPROCS(0), newBudget()
	todo, inOrder := make(chan *job, workers), make(chan *job, inFlight/jobBytes)
	var parsingLarge sync.Mutex
	// Nothing waits for the reader after an interrupt, since a read from standard input cannot be cut short.
	go func() {
		defer close(todo)
		defer close(inOrder)
		split(ctx, inputs, o.Stdin, func(j *job) bool {
			if !room.wait(ctx, j.size) {
				return false
			}
			room.resize(j, j.size)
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
				room.resize(j, j.run(ctx, o, &parsingLarge))
				close(j.done)
			}
		}()
	}
	for {
		var j *job
		select {
		case <-ctx.Done():
		case j = <-inOrder:
		}
		if j == nil {
			return ctx.Err()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-j.done:
		}
		for i := 0; ctx.Err() == nil && i < len(j.events); i++ {
			if err := handle(j.events[i]); err != nil {
				return err
			}
		}
		room.resize(j, 0)
	}
}

func split(ctx context.Context, inputs []*Input, stdin io.Reader, send func(*job) bool) {
	var read atomic.Int64
	j := &job{done: make(chan struct{})}
	add := func(e Event) bool {
		e.Bytes = read.Load()
		if j.events = append(j.events, e); e.item != nil {
			j.size += int64(e.item.Size())
		}
		if j.size < jobBytes && len(j.events) < jobEvents {
			return true
		}
		full := j
		j = &job{done: make(chan struct{})}
		return send(full)
	}
	for _, in := range inputs {
		resumed := in.resumes(ctx)
		if !resumed && !add(Event{Input: in, Begins: true}) {
			return
		}
		mails, problems, cut, previous := 0, 0, false, ""
		for item, err := range in.items(ctx, stdin, &read) {
			e := Event{Input: in}
			if cut = errors.As(err, &e.Problem); cut {
				problems++
			} else {
				mails, e.item = mails+1, &item
				outer, _, inside := strings.Cut(item.Source, ", enclosed mail ")
				e.Enclosed, previous = inside && outer == previous, outer
			}
			if !add(e) {
				return
			}
		}
		in.failed = mails == 0 && (!resumed || problems > 0) || cut && ingest.IsURL(in.Path)
		if !add(Event{Input: in, Stamp: in.finalStamp(problems)}) {
			return
		}
	}
	send(j)
}

// run decodes and checks a job's mail, and returns about how much memory that now takes.
func (j *job) run(ctx context.Context, o Options, parsingLarge *sync.Mutex) (size int64) {
	out := make([]Event, 0, len(j.events))
	for _, e := range j.events {
		if e.item == nil || ctx.Err() != nil {
			out = append(out, e)
			continue
		}
		source := e.item.Source
		message, problems := e.item.Decode()
		*e.item = ingest.Item{} // its bytes are not needed while it is parsed
		e.item, e.Identity = nil, identity.Of(message)
		text := textSize(message)
		if o.Unwanted != nil && o.Unwanted(message, e.Identity) {
			e.LeftOut = message
			out, size = append(out, e), size+int64(text+eventBytes)
			continue
		}
		if text >= largeText {
			parsingLarge.Lock()
		}
		if err := e.check(message, o); err != nil {
			problems = append(problems, &ingest.Problem{Source: source, Reason: err.Error()})
		}
		if text >= largeText {
			parsingLarge.Unlock()
		}
		if message.Commit != nil {
			problems = append(problems, unreadTrailers(source, message)...)
		}
		out, size = append(out, e), size+int64(text+eventBytes)
		for _, p := range problems {
			out = append(out, Event{Input: e.Input, Problem: p, Kept: message.ID})
		}
	}
	j.events = out
	return size
}

func (e *Event) check(m *ingest.Message, o Options) (err error) {
	if o.Stored != nil && o.Stored(e.Identity) {
		e.Mail = checked.Unchecked(m)
		return nil
	}
	if e.Mail, err = checked.Check(m); o.Words {
		e.Words = words.Of(m)
	}
	return err
}

func unreadTrailers(source string, m *ingest.Message) (problems []*ingest.Problem) {
	_, unread := trailer.Discussions(m.Body)
	for _, line := range unread {
		problems = append(problems, &ingest.Problem{Source: source, Reason: fmt.Sprintf("a trailer gives no Message-ID: %.200s", line)})
	}
	return problems
}

func textSize(m *ingest.Message) int {
	size := len(m.Body)
	for _, a := range m.Attachments {
		size += len(a.Text)
	}
	return size
}
