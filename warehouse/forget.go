package warehouse

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ForgetOptions say what goes with the mail that is forgotten. None of it can be derived again.
type ForgetOptions struct{ Replays, Corrections, Readings bool }

// Forgotten is what [Warehouse.Forget] did.
type Forgotten struct {
	Messages int
	// Shared is how many mails of the sources stay, since another source had them too.
	Shared int
	// Replays, Corrections and Readings count those of the Messages, whether they are kept or deleted.
	Replays, Corrections, Readings int
	// Unfollowed is the sources among the names that were followed, and now are not.
	Unfollowed []string
}

// Forget takes mail out of the warehouse, and derives again what drew on it.
// [Warehouse.Ingest] brings it back, and [Warehouse.LoadSource] does not.
// Each name is a Message-ID, or a source as it was given to Ingest, or a folder above some. If one is neither, nothing changes.
func (w *Warehouse) Forget(ctx context.Context, names []string, o ForgetOptions) (Forgotten, error) {
	keys, s, err := w.named(ctx, names)
	if err != nil {
		return Forgotten{}, err
	}
	var done Forgotten
	err = w.inTransaction(ctx, func(conn *sql.Conn) error {
		only, shared, err := s.mails(ctx, conn)
		if err != nil {
			return err
		}
		unfollowed, err := s.unfollow(ctx, conn)
		if err == nil {
			err = keepOut(ctx, conn, keys, only)
		}
		if err != nil {
			return err
		}
		keys = slices.Compact(slices.Sorted(slices.Values(append(keys, only...))))
		isNamed := func(key uint64) bool { _, ok := slices.BinarySearch(keys, key); return ok }
		if len(keys) > 0 {
			done, err = forgetMails(ctx, conn, keys, o)
		}
		done.Unfollowed = unfollowed
		if done.Shared = len(slices.DeleteFunc(shared, isNamed)); err != nil {
			return err
		}
		return s.drop(ctx, conn)
	})
	if err != nil {
		return Forgotten{}, err
	}
	return done, w.settle(context.WithoutCancel(ctx)) // until it ends, replies are judged by figures that are gone
}

// named returns the mails and the sources that some names stand for.
func (w *Warehouse) named(ctx context.Context, names []string) (keys []uint64, s sources, _ error) {
	// Until a load that was interrupted is settled, its mails do not have their final ids.
	if err := w.settle(ctx); err != nil {
		return nil, s, err
	}
	for _, name := range names {
		if name == "" { // as a path it would be the working folder
			return nil, s, errors.New("a name is empty")
		}
		mail, err := queryKeys(ctx, w.db, "find mail", validText(strings.Trim(name, "<>")))
		isSource := false
		if keys = append(keys, mail...); err == nil && len(mail) == 0 {
			isSource, err = w.addSource(ctx, &s, name)
		}
		if err != nil {
			return nil, s, err
		}
		if len(mail) == 0 && !isSource {
			return nil, s, fmt.Errorf("%s: %w in %s, as a Message-ID or as a source", name, ErrNotFound, w.path)
		}
	}
	return keys, s, nil
}

// mails returns the mail that only the sources had, and that which others had too.
func (s sources) mails(ctx context.Context, conn *sql.Conn) (only, shared []uint64, _ error) {
	if len(s.files) == 0 {
		return nil, nil, nil
	}
	err := each(ctx, conn, "mails only from", func(rows *sql.Rows) error {
		var key uint64
		var isOnly bool
		err := rows.Scan(&key, &isOnly)
		if isOnly {
			only = append(only, key)
		} else {
			shared = append(shared, key)
		}
		return err
	}, s.files, append([]uint64{}, s.untraced...))
	return only, shared, err
}

// drop forgets that the sources were loaded.
func (s sources) drop(ctx context.Context, conn *sql.Conn) error {
	if len(s.files) == 0 {
		return nil
	}
	err := exec(ctx, conn, "drop origins", s.files, append([]uint64{}, s.untraced...))
	for _, name := range []string{"forget files", "forget problems", "drop untraced"} {
		if err == nil {
			err = exec(ctx, conn, name, s.files)
		}
	}
	return err
}

func forgetMails(ctx context.Context, conn *sql.Conn, keys []uint64, o ForgetOptions) (Forgotten, error) {
	done := Forgotten{Messages: len(keys)}
	ids, err := queryTexts(ctx, conn, "names of", keys)
	if err != nil {
		return done, err
	}
	replays, err := queryTexts(ctx, conn, "replays named", ids)
	for i := 0; err == nil && o.Replays && i < len(replays); i++ {
		err = discardReplay(ctx, conn, replays[i])
	}
	if err != nil {
		return done, err
	}
	corrections, err := queryTexts(ctx, conn, "corrections only of", keys)
	if err == nil && o.Corrections && len(corrections) > 0 {
		err = exec(ctx, conn, "delete corrections named", corrections)
	}
	if err != nil {
		return done, err
	}
	answers, err := queryTexts(ctx, conn, "readings only of", keys)
	if err == nil && o.Readings && len(answers) > 0 {
		err = exec(ctx, conn, "delete readings made on", answers)
	}
	if err != nil {
		return done, err
	}
	done.Replays, done.Corrections, done.Readings = len(replays), len(corrections), len(answers)
	// The inputs that had them must not be passed over as unchanged.
	files, err := queryTexts(ctx, conn, "origins of", keys)
	if err == nil && len(files) > 0 {
		err = exec(ctx, conn, "forget files", files)
	}
	if err == nil {
		err = exec(ctx, conn, "drop problems of", keys)
	}
	if err != nil {
		return done, err
	}
	return done, takeOut(ctx, conn, keys)
}

// takeOut removes messages, with all that was derived from them, but not their replays, corrections or readings.
// Their threads, and the replies that drew on them, are put right by the next settle.
func takeOut(ctx context.Context, conn *sql.Conn, keys []uint64) error {
	if len(keys) == 0 {
		return nil
	}
	if err := deleteMails(ctx, conn, slices.Concat(readTables, derivedTables, []string{"origins", "cited"}), keys); err != nil {
		return err
	}
	if err := exec(ctx, conn, "drop uncited"); err != nil {
		return err
	}
	return exec(ctx, conn, "unsettle", keys)
}
