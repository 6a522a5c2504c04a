package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// untilLogCloses returns a context that ends, as by Ctrl-C, once nobody reads the log. It is for work that
// must clear up after itself: by default, a write to a closed pipe kills the program on the spot.
func (a *app) untilLogCloses(ctx context.Context) (_ context.Context, done func()) {
	// The signal itself ends nothing, since a broken socket sends it too. Ignoring it would pass on to the servers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, cancel := context.WithCancelCause(ctx)
	log := a.log.Writer
	a.log.Writer = pipeWriter{log, cancel}
	return ctx, func() {
		a.log.Writer = log
		cancel(nil)
	}
}

// A pipeWriter tells when its reader has gone.
type pipeWriter struct {
	io.Writer
	closed func(error)
}

func (w pipeWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	if errors.Is(err, syscall.EPIPE) {
		w.closed(err)
	}
	return n, err
}
