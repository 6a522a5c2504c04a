package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hearsay/hearsay/cmd/hearsay/internal/render"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/internal/text/phrase"
	"github.com/hearsay/hearsay/warehouse"
)

func (a *app) correctionsCommand() *cobra.Command {
	var format, remove, export, from string
	var force bool
	cmd := &cobra.Command{
		Use:   "corrections [--delete ID | --export FOLDER | --import PATH... [--force]]",
		Short: "List, delete, export or import corrections",
		Long: `Corrections lists what 'hearsay correct' has stored. Each is applied, is waiting for its mail, or
no longer fits, as may happen after an upgrade.

An export is one TOML file for each mail, the same on every machine, so that a group can keep them in git.
A model's readings, which 'hearsay reread' stores, go with them, in files of their own.
An import takes such files, or folders of them. If any has a mistake, nothing changes.
It keeps a stored correction that is newer than the file, unless --force is given, and names each that it replaces.` + statuses + ".",
		Example: "  hearsay corrections\n  hearsay corrections --export fixes/\n  hearsay corrections --import fixes/\n  hearsay corrections --delete lock-1@example.org",
		RunE: func(cmd *cobra.Command, args []string) error {
			given := slices.DeleteFunc([]string{"delete", "export", "import"}, func(flag string) bool { return !cmd.Flags().Changed(flag) })
			switch ctx := cmd.Context(); {
			case len(given) > 1:
				return usageError("give one of --delete, --export and --import")
			case slices.Contains(given, "import"):
				return a.importCorrections(ctx, append([]string{from}, args...), force)
			case force:
				return usageError("--force goes with --import")
			case len(args) > 0:
				return usageError("%s: give --delete, --export or --import before it", args[0])
			case slices.Contains(given, "delete"):
				return a.deleteCorrection(ctx, remove)
			case slices.Contains(given, "export"):
				return a.exportCorrections(ctx, export)
			default:
				return a.listCorrections(ctx, format)
			}
		},
	}
	a.dbFlag(cmd)
	cmd.Flags().StringVar(&remove, "delete", "", "delete the correction of the mail with this `id`")
	cmd.Flags().StringVar(&export, "export", "", "write each correction, and each reading of a model's, to a file in this `folder`")
	cmd.Flags().StringVar(&from, "import", "", "store the corrections and readings at this `path`, and at any that follow")
	cmd.Flags().BoolVar(&force, "force", false, "with --import, replace newer corrections too")
	formatFlag(cmd, &format, "how to write the list", "table", "csv", "json", "markdown")
	return cmd
}

func (a *app) corrections(ctx context.Context) (all []warehouse.Correction, err error) {
	err = a.reading(ctx, func(w *warehouse.Warehouse) error {
		all, err = w.Corrections(ctx)
		return err
	})
	return all, err
}

func (a *app) listCorrections(ctx context.Context, format string) error {
	all, err := a.corrections(ctx)
	if err != nil {
		return err
	}
	names := []string{"message_id", "stored_at", "status", "problem", "note", "text"}
	table := render.Table{Heads: []string{"mail", "stored", "status", "problem", "note"}, Right: make([]bool, 5)}
	var rows [][]any
	for _, c := range all {
		rows = append(rows, []any{c.MessageID, c.Stored, c.Status, orNil(c.Problem), orNil(c.Note), c.Text})
		table.Rows = append(table.Rows, []string{c.MessageID, c.Stored.Format("2006-01-02"), strings.ReplaceAll(c.Status, "_", " "), c.Problem, c.Note})
	}
	switch {
	case format != "table":
		return a.writeRows(format, names, rows)
	case len(all) == 0:
		a.warn("no corrections yet; 'hearsay correct' stores one")
	default:
		a.out.Table(table.Without("problem", "note"), "", 0)
	}
	return nil
}

func (a *app) deleteCorrection(ctx context.Context, id string) error {
	return a.changing(ctx, func(w *warehouse.Warehouse) error {
		id = strings.Trim(id, "<>")
		if found, err := w.Find(ctx, id); err == nil { // its mail need not be loaded
			id = found.Message.ID
		}
		err := w.DeleteCorrection(ctx, id)
		if err == nil {
			a.out.Printf("Deleted the correction of %s.\n", render.Safe(id))
		}
		return err
	})
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9]+`)

// correctionName is fit for any file system, whatever the Message-ID.
func correctionName(messageID, extension string) string {
	const longest = 60
	name := unsafeInName.ReplaceAllString(strings.ToLower(messageID), "-")
	return strings.TrimLeft(name[:min(len(name), longest)]+"-", "-") + checked.ID(messageID) + extension
}

func (a *app) exportCorrections(ctx context.Context, folder string) error {
	all, err := a.corrections(ctx)
	if err != nil {
		return err
	}
	readings, err := a.readings(ctx)
	if err != nil {
		return err
	}
	files := map[string]string{}
	for _, c := range all {
		files[correctionName(c.MessageID, ".toml")] = c.Text
	}
	for _, r := range readings {
		name := correctionName(r.MessageID, ".reading.toml")
		if files[name] != "" { // readings of several texts may wait under one id
			name = correctionName(r.MessageID, "-"+checked.ID(r.Text)+".reading.toml")
		}
		files[name] = r.Text
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder %s: %w", folder, errors.Unwrap(err))
	}
	for name, text := range files {
		err := a.writeOutput(filepath.Join(folder, name), func(t *render.Terminal) error {
			t.Printf("%s", text)
			return nil
		})
		if err != nil {
			return err
		}
	}
	a.out.Printf("Wrote %s to %s.\n", countFiles(len(all), len(readings)), render.Safe(folder))
	return nil
}

func countFiles(corrections, readings int) string {
	if readings == 0 {
		return phrase.Count(corrections, "correction")
	}
	return phrase.Count(corrections, "correction") + " and " + phrase.Count(readings, "reading")
}

func (a *app) importCorrections(ctx context.Context, paths []string, force bool) error {
	var files []warehouse.CorrectionFile
	for _, root := range paths {
		found, err := tomlFiles(root)
		if err != nil {
			return err
		}
		for _, path := range found {
			file, err := a.readCorrection(path)
			if err != nil {
				return err
			}
			files = append(files, file)
		}
	}
	if len(files) == 0 {
		return fmt.Errorf("%s has no .toml file", strings.Join(paths, ", "))
	}
	return a.changing(ctx, func(w *warehouse.Warehouse) error {
		conflicts, err := w.ImportCorrections(ctx, force, files...)
		if err != nil {
			return err
		}
		nouns, imported := map[bool]string{false: "correction", true: "reading"}, map[bool]int{}
		for _, file := range files {
			imported[file.IsReading()]++
		}
		for _, c := range conflicts {
			if date := c.Stored.Format(time.DateTime); c.Kept {
				imported[c.Reading]--
				a.warn("%s is not imported: %s has a newer %s, of %s UTC; --force replaces it", c.File, c.MessageID, nouns[c.Reading], date)
			} else {
				a.warn("%s replaces the %s of %s that was made on %s UTC", c.File, nouns[c.Reading], c.MessageID, date)
			}
		}
		a.out.Printf("Imported %s.\n", countFiles(imported[false], imported[true]))
		if imported[true] > 0 {
			if err := a.noteUnappliedReadings(ctx, w); err != nil {
				return err
			}
		}
		return a.noteUnapplied(ctx, w, "no_longer_fits", "waiting")
	})
}

// tomlFiles returns those in and under a folder, or else the path itself. Hidden files are git's, an editor's or the system's.
func tomlFiles(root string) (paths []string, _ error) {
	if info, _ := os.Stat(root); info == nil || !info.IsDir() { // reading it tells of any error
		return []string{root}, nil
	}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		switch hidden := strings.HasPrefix(entry.Name(), "."); {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".toml"):
			paths = append(paths, filepath.Join(root, path))
		}
		return nil
	})
	return paths, err
}

// noteUnapplied tells of the corrections that are kept with some statuses.
func (a *app) noteUnapplied(ctx context.Context, w *warehouse.Warehouse, statuses ...string) error {
	all, err := w.Corrections(ctx)
	for _, c := range all {
		switch {
		case !slices.Contains(statuses, c.Status):
		case c.Problem != "":
			a.warn("the correction of %s is kept, but no longer fits: %s", c.MessageID, c.Problem)
		default:
			a.warn("the correction of %s is kept until that mail is loaded", c.MessageID)
		}
	}
	return err
}
