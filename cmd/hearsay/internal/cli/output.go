package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/mail/dbfile"
)

func unknownExtension(path string) error {
	return usageError("%s does not name a format that can be written; choose one with --format", filepath.Ext(path))
}

func outputFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "output", "o", "", "write to this `file` instead of standard output")
}

// writeOutput writes to standard output, or to a file that is replaced only once all of it is there.
func (a *app) writeOutput(path string, write func(*render.Terminal) error) error {
	buffered := func(to io.Writer, t render.Terminal) error {
		b := bufio.NewWriterSize(to, 1<<16)
		t.Writer = b
		return cmp.Or(write(&t), b.Flush())
	}
	if path == "" || path == "-" {
		return buffered(a.out.Writer, *a.out)
	}
	if dbfile.Of(a.db).Has(path) {
		return fmt.Errorf("%s is the warehouse; name another file with --output", path)
	}
	old, _ := os.Stat(path) // nil if there is none
	draft := fmt.Sprintf("%s.%d.part", path, os.Getpid())
	if old != nil && !old.Mode().IsRegular() {
		draft = path // such as /dev/null
	}
	f, err := os.Create(draft)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	if err = cmp.Or(buffered(f, render.Terminal{Width: 100}), f.Close()); draft == path {
		return err
	}
	if err == nil {
		return os.Rename(draft, path)
	}
	_ = os.Remove(draft) // the first error is the one to tell
	return err
}

// A watchedWriter keeps its first error, so that no command can lose output and still succeed.
type watchedWriter struct {
	io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (n int, _ error) {
	if w.err != nil {
		return 0, w.err
	}
	n, err := w.Writer.Write(p)
	if err != nil {
		w.err = fmt.Errorf("cannot write to standard output: %w", cmp.Or(errors.Unwrap(err), err))
	}
	return n, w.err
}
