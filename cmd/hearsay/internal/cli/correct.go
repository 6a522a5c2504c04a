package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/mail/correction"
	"github.com/hearsay/hearsay/parser"
	"github.com/hearsay/hearsay/verify"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) correctCommand() *cobra.Command {
	var printIt bool
	var file string
	cmd := &cobra.Command{
		Use:   "correct ID [--print | --file FILE]",
		Short: "Put right how a mail was read",
		Long: `Correct changes, drops or adds a mail's results and claims, and names the two sides that a claim
speaks of. Comparisons and verdicts are then derived again; a correction never sets one.
With neither flag it opens the mail's reading in $VISUAL or $EDITOR.

ID is a Message-ID, or the id of one of the mail's claims. A mail has one correction: a new one replaces
the old. A file names a result by its value, with line where that recurs, and gives what changes:

  [[result]]
  value = 3366
  role = "baseline"

  [[claim]]
  text = "some words of the sentence"
  baseline = [3366]
  candidate = [3634]` + statuses + ".",
		Example: "  hearsay correct lock-1@example.org\n  hearsay correct 2db590fb --print > fix.toml\n  hearsay correct 2db590fb --file fix.toml",
		Args:    needsOne("a Message-ID or a claim's id"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if printIt && cmd.Flags().Changed("file") {
				return usageError("give --print or --file, not both")
			}
			m, err := a.storedMessage(cmd.Context(), args[0])
			switch {
			case err != nil:
				return err
			case printIt:
				a.out.Printf("%s", readingOf(m))
				return nil
			case cmd.Flags().Changed("file"):
				return a.correct(cmd.Context(), m, file)
			}
			return a.edit(cmd.Context(), m)
		},
	}
	a.dbFlag(cmd)
	cmd.Flags().BoolVar(&printIt, "print", false, "write the mail's reading as TOML")
	cmd.Flags().StringVar(&file, "file", "", "store the correction in this `file`; - is standard input")
	return cmd
}

func (a *app) storedMessage(ctx context.Context, id string) (*ingest.Message, error) {
	var found warehouse.Found
	err := a.reading(ctx, func(w *warehouse.Warehouse) (err error) {
		found, err = w.Find(ctx, id)
		return err
	})
	return found.Message, err
}

func readingOf(m *ingest.Message) string {
	var stored *correction.File
	if m.Correction != "" {
		stored, _ = correction.Read(m.Correction) // the listing tells of one that cannot be read
	}
	report, tied := checked.Uncorrected(m).Parsed, &correction.File{}
	tied.TieTo(m, report)
	return correction.Reading(m.ID, tied.MadeOn, checked.Text(m), report, stored)
}

// readCorrection must not run while the warehouse is open, in case the path is one of its names.
func (a *app) readCorrection(path string) (warehouse.CorrectionFile, error) {
	const largest = 32 << 20
	in, name := a.in, "standard input"
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return warehouse.CorrectionFile{}, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
		defer f.Close()
		in, name = f, path
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), largest+1))
	if err != nil {
		err = fmt.Errorf("%s: %w", name, cmp.Or(errors.Unwrap(err), err))
	} else if len(text) > largest {
		err = fmt.Errorf("%s: it is over the limit of %d MB", name, largest>>20)
	}
	return warehouse.CorrectionFile{Name: name, Text: string(text)}, err
}

func (a *app) correct(ctx context.Context, m *ingest.Message, path string) error {
	file, err := a.readCorrection(path)
	if err != nil {
		return err
	}
	// An empty file is more likely a failed redirection than a wish to undo the correction.
	if f, err := correction.Read(file.Text); err == nil && f.Empty() && !f.Whole {
		return fmt.Errorf("%s: it has no [[result]] or [[claim]]; 'hearsay corrections --delete' removes a correction", file.Name)
	}
	file.For = m.ID
	var now warehouse.Found
	err = a.changing(ctx, func(w *warehouse.Warehouse) error {
		if err := checkLender(ctx, w, m, file); err != nil {
			return err
		}
		if err := w.Correct(ctx, file); err != nil {
			return err
		}
		now, err = w.Find(ctx, m.ID)
		return err
	})
	switch id := render.Safe(m.ID); {
	case err != nil:
		return err
	case now.Message.Correction == m.Correction:
		a.out.Printf("Nothing is changed.\n")
		return nil
	case now.Message.Correction == "":
		a.out.Printf("Removed the correction of %s: the file has the parser's own reading.\n\n", id)
	case m.Correction != "":
		a.out.Printf("Replaced the correction of %s.\n\n", id)
	default:
		a.out.Printf("Stored a correction of %s.\n\n", id)
	}
	mail, _ := checked.Check(now.Message) // a mail that cannot be parsed is still shown
	if now.Figures != nil {
		mail = checked.InThread(now.Message, now.Figures)
	}
	a.out.Mail(mail, -1)
	a.warnOfUnpaired(mail)
	return nil
}

// checkLender makes sure that a mail that a file takes figures from has them.
func checkLender(ctx context.Context, w *warehouse.Warehouse, m *ingest.Message, file warehouse.CorrectionFile) error {
	corrected := *m
	corrected.Correction = file.Text
	mail, _ := checked.Check(&corrected) // storing the file tells of its other mistakes
	if mail.FiguresIn() == "" {
		return nil
	}
	thread, err := w.Thread(ctx, m.ID)
	if err != nil {
		return err
	}
	if err := mail.CheckLender(thread); err != nil {
		return fmt.Errorf("%s: %w", file.Name, err)
	}
	return nil
}

func (a *app) warnOfUnpaired(m *checked.Mail) {
	for _, r := range m.Parsed.Results {
		inSetup := func(c verify.Comparison) bool { return m.Result(c.Baseline.Results[0]).Setup == r.Setup }
		isTied := slices.ContainsFunc(m.Parsed.Claims, func(c parser.Claim) bool { return c.Sides != nil && slices.Contains(c.Results, r.ID) })
		if m.Marks.Results[r.ID] && r.Headline && r.Role != "" && !isTied && !slices.ContainsFunc(m.Verified.Comparisons, inSetup) {
			a.warn("%v is compared with nothing; if it should be, give it and the other side the same setup", r.Value)
			return
		}
	}
}

// edit opens a reading in the user's editor. The warehouse is closed meanwhile.
func (a *app) edit(ctx context.Context, m *ingest.Message) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if editor == "" {
		return errors.New("no editor is named; set $EDITOR, or use --print and --file")
	}
	draft, err := os.CreateTemp("", "hearsay-*.toml")
	if err != nil {
		return err
	}
	reading := readingOf(m)
	if _, err := io.WriteString(draft, reading); cmp.Or(err, draft.Close()) != nil {
		return fmt.Errorf("cannot write %s", draft.Name())
	}
	// As git does, so that $EDITOR may have options. Ctrl-C is the editor's to handle.
	cmd := exec.Command("sh", "-c", editor+` "$1"`, "sh", draft.Name())
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err = cmd.Run(); err != nil {
		err = fmt.Errorf("the editor %s failed: %w", editor, err)
	}
	edited, _ := os.ReadFile(draft.Name()) // reading it again tells of any error
	switch changed := string(edited) != reading; {
	case err == nil && changed:
		if err = a.correct(context.WithoutCancel(ctx), m, draft.Name()); err == nil {
			break
		}
		fallthrough
	case changed:
		return fmt.Errorf("%w\nNothing is changed. Your edit is kept; mend it, and store it with --file %s", err, draft.Name())
	case err == nil:
		a.out.Printf("Nothing is changed.\n")
	}
	return cmp.Or(err, os.Remove(draft.Name()))
}
