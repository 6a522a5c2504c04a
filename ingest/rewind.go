package ingest

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"
)

// Loaded is what a reader has kept of some histories.
type Loaded struct {
	Parents map[string]string // the first of each commit
	Own     []string          // the commits that were first read from this folder
	Clones  []string          // the marks of the other folders
}

// Rewind returns the commits before a mark that an amend, a reset or a rebase has since dropped, and a mark without them.
//
// A commit is not dropped while another branch or clone had it when that was last read, or while a shallow clone
// may be hiding it. What was read from no branch, or from one that is deleted, stays while any branch or tag has it.
// If the folder now holds another project, or no repository, nothing is dropped.
func (h *History) Rewind(ctx context.Context, mark string, loaded Loaded) (dropped []string, rewound string, err error) {
	now, err := h.current(ctx)
	if err != nil {
		return nil, mark, ctx.Err() // Read tells what is wrong
	}
	r := rewinder{History: h, Loaded: loaded, head: now.tip, dropped: map[string]bool{}}
	var kept, loose, rewritten []reading
	for _, old := range readings(mark) {
		switch {
		case old.onBranch() && old.branch != now.branch && h.has(ctx, old.branch), h.descends(ctx, now.tip, old.tip):
			kept = append(kept, old)
		case old.onBranch() && old.branch == now.branch:
			rewritten = append(rewritten, old)
		default:
			loose = append(loose, old)
		}
	}
	var strays []string
	if !slices.ContainsFunc(readings(mark), func(r reading) bool { return r.branch != "" }) {
		strays = loaded.leaves() // format 2 kept what was rewritten, and no mark of it
	}
	if len(loose)+len(strays) > 0 {
		if err := r.hold(ctx, kept, "--branches", "--tags", "--remotes"); err != nil {
			return nil, mark, err
		}
		for _, tip := range strays {
			r.drop(ctx, tip)
		}
		for _, old := range loose {
			if old.tip = r.drop(ctx, old.tip); old.tip != "" {
				kept = append(kept, old)
			}
		}
	}
	for _, old := range rewritten {
		if err := r.hold(ctx, kept); err != nil {
			return nil, mark, err
		}
		if old.tip = r.drop(ctx, old.tip); old.tip != "" {
			kept = append(kept, old)
		}
	}
	return slices.Sorted(maps.Keys(r.dropped)), markOf(kept), ctx.Err()
}

// leaves returns the folder's commits that are the first parent of no other.
func (l Loaded) leaves() []string {
	isParent := map[string]bool{}
	for _, parent := range l.Parents {
		isParent[parent] = true
	}
	return slices.DeleteFunc(slices.Clone(l.Own), func(hash string) bool { return isParent[hash] })
}

type rewinder struct {
	*History
	Loaded
	head string
	// here is the commits that this repository still holds, and elsewhere those that other readings do.
	here, elsewhere map[string]bool
	cut             []string // the commits at which a shallow clone's history breaks off
	dropped         map[string]bool
}

// hold notes what must stay: all that HEAD, some readings, some more revisions and the other clones lead to.
func (r *rewinder) hold(ctx context.Context, kept []reading, revisions ...string) (err error) {
	r.cut = nil
	if r.here, err = r.reached(ctx, kept, append(revisions, r.head)...); err != nil {
		return err
	}
	clones := readings(strings.Join(r.Clones, "\n"))
	if r.elsewhere, err = r.reached(ctx, clones); err != nil {
		return err
	}
	// This repository may lack what the others were read up to.
	walked := map[string]bool{}
	for _, other := range slices.Concat(kept, clones) {
		for hash := other.tip; hash != "" && !walked[hash]; hash = r.Parents[hash] {
			walked[hash], r.elsewhere[hash] = true, true
		}
	}
	roots, err := r.list(ctx, "--max-parents=0", r.head)
	for _, root := range roots {
		object, err := git(ctx, r.Dir, "cat-file", "commit", root).Output()
		if header, _, _ := bytes.Cut(object, []byte("\n\n")); err != nil || bytes.Contains(header, []byte("\nparent ")) {
			r.cut = append(r.cut, root)
		}
	}
	return err
}

func (h *History) reached(ctx context.Context, from []reading, revisions ...string) (map[string]bool, error) {
	for _, r := range from {
		revisions = append(revisions, r.tip)
	}
	all := map[string]bool{}
	if len(revisions) == 0 {
		return all, nil
	}
	hashes, err := h.list(ctx, revisions...)
	for _, hash := range hashes {
		all[hash] = true
	}
	return all, err
}

// drop notes the commits that only a tip leads to, and returns the one at which they branch off, or "".
// It follows the stored parents too, since git may have deleted the commits.
func (r *rewinder) drop(ctx context.Context, tip string) (fork string) {
	var gone []string
	for fork = tip; fork != "" && !r.here[fork]; fork = r.Parents[fork] {
		gone = append(gone, fork)
	}
	if fork == tip {
		return fork
	}
	hides := func(cut string) bool { return fork == "" || !r.descends(ctx, fork, cut) }
	if slices.ContainsFunc(r.cut, hides) {
		return ""
	}
	if fork == "" {
		gone = nil // nothing shows that they are this project's, unless git has them
	}
	listed, _ := r.list(ctx, tip, "^"+r.head) // what git cannot list stays
	for _, hash := range append(gone, listed...) {
		if !r.here[hash] && !r.elsewhere[hash] {
			r.dropped[hash] = true
		}
	}
	return fork
}

func (h *History) list(ctx context.Context, revisions ...string) ([]string, error) {
	out, err := git(ctx, h.Dir, slices.Concat([]string{"rev-list", "--ignore-missing"}, revisions, []string{"--"})...).Output()
	if err != nil {
		return nil, problem(h.Dir, "git cannot list its commits; try git fsck")
	}
	return strings.Fields(string(out)), nil
}

func (h *History) has(ctx context.Context, name string) bool {
	return git(ctx, h.Dir, "cat-file", "-e", name).Run() == nil
}

// descends is true of a commit and itself, too.
func (h *History) descends(ctx context.Context, commit, ancestor string) bool {
	return git(ctx, h.Dir, "merge-base", "--is-ancestor", ancestor, commit).Run() == nil
}
