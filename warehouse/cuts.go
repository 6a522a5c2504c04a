package warehouse

import (
	"context"
	"database/sql"
	"slices"

	"github.com/hearsay/hearsay/internal/mail/identity"
)

// dropCutCopies takes out each unsettled mail that is only the start of another. That one takes over its lists and origins.
func dropCutCopies(ctx context.Context, conn *sql.Conn) error {
	var groups [][]uint64
	err := each(ctx, conn, "possible copies", func(rows *sql.Rows) error {
		var key uint64
		var isFirst bool
		err := rows.Scan(&key, &isFirst)
		if isFirst {
			groups = append(groups, nil)
		}
		if err == nil {
			groups[len(groups)-1] = append(groups[len(groups)-1], key)
		}
		return err
	})
	if err != nil {
		return err
	}
	const atOnce = 500
	for chunk := range slices.Chunk(groups, atOnce) {
		mails, err := readMails(ctx, conn, slices.Concat(chunk...))
		if err != nil {
			return err
		}
		cut, whole := findCuts(chunk, mails)
		if len(cut) == 0 {
			continue
		}
		for _, name := range []string{"hand on postings", "hand on origins"} {
			if err := exec(ctx, conn, name, cut, whole); err != nil {
				return err
			}
		}
		if err := takeOut(ctx, conn, cut); err != nil {
			return err
		}
	}
	return nil
}

// findCuts pairs each cut mail with one that is kept, and that it is cut from.
func findCuts(groups [][]uint64, mails []storedMail) (cut, whole []uint64) {
	extents := map[uint64]identity.Extent{}
	for _, m := range mails {
		extents[m.Key] = identity.ExtentOf(m.asSent())
	}
	for _, group := range groups {
		var kept []uint64
		for _, key := range group {
			extent, stored := extents[key]
			if !stored { // it was cut from one of another group
				continue
			}
			// Either of two may be the cut one.
			kept = slices.DeleteFunc(kept, func(other uint64) bool {
				isCut := extents[other].IsCutFrom(extent)
				if isCut {
					cut, whole = append(cut, other), append(whole, key)
					delete(extents, other)
				}
				return isCut
			})
			if i := slices.IndexFunc(kept, func(other uint64) bool { return extent.IsCutFrom(extents[other]) }); i >= 0 {
				cut, whole = append(cut, key), append(whole, kept[i])
				delete(extents, key)
			} else {
				kept = append(kept, key)
			}
		}
	}
	for i := range whole {
		for next := slices.Index(cut, whole[i]); next >= 0; next = slices.Index(cut, whole[i]) {
			whole[i] = whole[next]
		}
	}
	return cut, whole
}
