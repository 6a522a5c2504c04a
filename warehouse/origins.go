package warehouse

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hearsay/hearsay/internal/mail/identity"
	"github.com/hearsay/hearsay/internal/mail/pipeline"
)

// An origin is an input that had a mail.
type origin struct {
	mail uint64
	file string
}

// origins is what a batch notes of where its mail came from.
type origins struct {
	rows     []origin
	repeated []uint64          // mails that may have their row already
	heirs    map[uint64]uint64 // for each copy that gave way, the one that it gave way to
}

func (o *origins) note(mail uint64, file string, isNew bool) {
	if o.rows = append(o.rows, origin{mail, file}); !isNew {
		o.repeated = append(o.repeated, mail)
	}
}

func (o *origins) pass(replaced []uint64, to uint64) {
	for _, key := range replaced {
		if o.heirs == nil {
			o.heirs = map[uint64]uint64{}
		}
		if key != to {
			o.heirs[key] = to
		}
	}
}

// heir ends, since each has more attachments than the copy before.
func (o *origins) heir(key uint64) uint64 {
	for next, ok := o.heirs[key]; ok; next, ok = o.heirs[key] {
		key = next
	}
	return key
}

func (o *origins) write(ctx context.Context, conn *sql.Conn) error {
	var from, to []uint64
	for key := range o.heirs {
		from, to = append(from, key), append(to, o.heir(key))
	}
	if len(from) > 0 {
		if _, err := conn.ExecContext(ctx, strings.ReplaceAll(statement("change keys"), "{table}", "origins"), from, to); err != nil {
			return err
		}
	}
	err := appendTo(conn, func(a *appenders) {
		for _, row := range o.rows {
			a.row("origins", o.heir(row.mail), row.file, false)
		}
	})
	if err != nil || len(o.repeated) == 0 {
		return err
	}
	return exec(ctx, conn, "drop repeated origins", slices.Concat(o.repeated, to))
}

// sources are the inputs that some paths name.
type sources struct {
	files []string
	// untraced is the mail of those that were loaded before origins were kept.
	untraced []uint64
}

// addSource adds the inputs that were loaded from a path or from under it, and reports whether there are any.
func (w *Warehouse) addSource(ctx context.Context, s *sources, path string) (found bool, _ error) {
	names, folders := pipeline.Keys(validText(path))
	untraced := map[string]bool{}
	err := each(ctx, w.db, "inputs at", func(rows *sql.Rows) error {
		var file string
		var isUntraced bool
		err := rows.Scan(&file, &isUntraced)
		if s.files, found = append(s.files, file), true; isUntraced {
			untraced[file] = true
		}
		return err
	}, names, folders)
	if err != nil || len(untraced) == 0 {
		return found, err
	}
	if _, err := os.Stat(path); err != nil {
		return true, fmt.Errorf("%s cannot be read again, and the hearsay that loaded it did not note which mails it had; name those by their ids", path)
	}
	// Only reading them again tells what they had.
	inputs, _ := pipeline.FindExcept([]string{path}, []string{path}, heldFiles())
	inputs = slices.DeleteFunc(inputs, func(in *pipeline.Input) bool { return !untraced[validText(in.Key)] })
	stock := w.newStock(ctx)
	return true, pipeline.Read(ctx, inputs, pipeline.Options{Stored: func(identity.Identity) bool { return true }}, func(e pipeline.Event) error {
		if e.Mail == nil {
			return nil
		}
		c, err := stock.copies(e.Identity.Text)
		if kept, ok := c.covering(e.Identity); ok {
			s.untraced = append(s.untraced, kept.key)
		}
		return err
	})
}
