package warehouse

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hearsay/hearsay/ingest"
	"github.com/hearsay/hearsay/internal/mail/checked"
	"github.com/hearsay/hearsay/parser"
)

// How far back a mail looks: among its author's own, and among those that it answers.
const mostEarlier, mostAncestors = 8, 30

// A relative is a mail in a thread where some results leave their conditions, or their patch's version, unsaid.
type relative struct {
	key, parent uint64
	row         int64
	id, author  string
	subject     string

	earlier, ancestors []*relative // that it looks to, the nearest first

	// These are read only if another mail looks to it.
	conditions *parser.Conditions
	patch      *posted
}

type posted struct {
	version int
	any     bool
}

// inherit gives results what their author stated earlier in the thread, and comparisons the version that they answer.
// Mail with no results is read only here, and only if a later one looks to it.
func inherit(ctx context.Context, conn *sql.Conn) error {
	heirs, sources, err := findHeirs(ctx, conn)
	if err != nil || len(heirs) == 0 {
		return err
	}
	slices.SortFunc(sources, func(a, b *relative) int { return cmp.Compare(a.row, b.row) })
	for chunk := range slices.Chunk(sources, 200) {
		if err := readRelatives(ctx, conn, chunk); err != nil {
			return err
		}
	}
	return appendTo(conn, func(a *appenders) {
		for _, heir := range heirs {
			if values := heir.inherited(); slices.ContainsFunc(values, func(v driver.Value) bool { return v != nil }) {
				a.row("inherited", append([]driver.Value{heir.key}, values...)...)
			}
		}
	})
}

func findHeirs(ctx context.Context, conn *sql.Conn) (heirs, sources []*relative, _ error) {
	if keys, err := queryKeys(ctx, conn, "some heir"); err != nil || keys == nil {
		return nil, nil, err
	}
	byKey, byAuthor := map[uint64]*relative{}, map[[2]string][]*relative{}
	var wantVersion []*relative
	err := each(ctx, conn, "threads of heirs", func(rows *sql.Rows) error {
		r := &relative{}
		var thread string
		var conditions, version bool
		err := rows.Scan(&thread, &r.key, &r.parent, &r.row, &r.id, &r.author, &r.subject, &conditions, &version)
		if own := byAuthor[[2]string{thread, r.author}]; conditions && r.author != "" {
			r.earlier = slices.Clone(own[max(0, len(own)-mostEarlier):])
			slices.Reverse(r.earlier)
		}
		byKey[r.key], byAuthor[[2]string{thread, r.author}] = r, append(byAuthor[[2]string{thread, r.author}], r)
		if version {
			wantVersion = append(wantVersion, r)
		}
		if conditions || version {
			heirs = append(heirs, r)
		}
		return err
	})
	for _, r := range wantVersion {
		for p := byKey[r.parent]; p != nil && len(r.ancestors) < mostAncestors; p = byKey[p.parent] {
			r.ancestors = append(r.ancestors, p)
		}
	}
	for _, heir := range heirs {
		for _, r := range slices.Concat(heir.earlier, heir.ancestors) {
			if r.conditions == nil && r.patch == nil {
				sources = append(sources, r)
			}
			if slices.Contains(heir.earlier, r) {
				r.conditions = &parser.Conditions{}
			}
			if slices.Contains(heir.ancestors, r) {
				r.patch = &posted{}
			}
		}
	}
	return heirs, sources, err
}

// readRelatives fills in what is wanted of some mails, which are in the order of their rows.
func readRelatives(ctx context.Context, conn *sql.Conn, some []*relative) error {
	keys, mails := make([]uint64, len(some)), map[uint64]*ingest.Message{}
	for i, r := range some {
		keys[i], mails[r.key] = r.key, &ingest.Message{Subject: r.subject}
	}
	err := each(ctx, conn, "texts of relatives", func(rows *sql.Rows) error {
		var key uint64
		var body, file sql.NullString
		err := rows.Scan(&key, &body, &file)
		if m := mails[key]; body.Valid {
			m.Body = body.String
		} else if err == nil {
			m.Attachments = append(m.Attachments, ingest.Attachment{Name: file.String})
		}
		return err
	}, some[0].row, some[len(some)-1].row, keys)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, r := range some {
		group.Go(func() error {
			if r.conditions != nil {
				*r.conditions = checked.Conditions(mails[r.key])
			}
			if r.patch != nil {
				r.patch.version, r.patch.any = checked.Posted(mails[r.key])
			}
			return ctx.Err()
		})
	}
	return cmp.Or(group.Wait(), err)
}

// inherited returns the columns of that table: each value, and the mail that gives it.
// Only the nearest mail that speaks of a thing counts, even if it leaves that unclear.
func (r *relative) inherited() []driver.Value {
	nearest := func(silent func(*parser.Conditions) bool) (parser.Conditions, string) {
		for _, e := range r.earlier {
			if !silent(e.conditions) {
				return *e.conditions, e.id
			}
		}
		return parser.Conditions{}, ""
	}
	version, versionID := nearest(func(c *parser.Conditions) bool { return c.Silent.Version })
	machine, machineID := nearest(func(c *parser.Conditions) bool { return c.Silent.Machine })
	workload, workloadID := nearest(func(c *parser.Conditions) bool { return c.Silent.Workload })
	patch, patchID := r.answered()
	return slices.Concat(given(versionID, orNull(version.Version)), given(machineID, orNull(machine.Cores), orNull(machine.MemoryGB)),
		given(workloadID, orNull(workload.Workload)), given(patchID, orNull(patch)))
}

// answered returns the version of the nearest patch above a mail in its thread, or else the one in its subject.
func (r *relative) answered() (version int, id string) {
	for _, p := range r.ancestors {
		if p.patch.any {
			return p.patch.version, p.id
		}
	}
	return checked.Tagged(r.subject), r.id
}

// given returns values and then the id of their mail, which is null if they all are.
func given(id string, values ...driver.Value) []driver.Value {
	if !slices.ContainsFunc(values, func(v driver.Value) bool { return v != nil }) {
		return append(values, nil)
	}
	return append(values, id)
}
