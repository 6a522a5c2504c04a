package trailer

import (
	"slices"
	"strings"
	"time"
)

// A Commit is what [Undone] needs of one.
type Commit struct {
	Hash, Subject string
	Committed     time.Time
	Reverts       Revert
}

// Undone returns, by a commit's hash, the hashes of those that it undoes. A revert that was itself reverted undoes nothing.
func Undone(commits []Commit) map[string][]string {
	commits = slices.SortedFunc(slices.Values(commits), func(a, b Commit) int { return strings.Compare(a.Hash, b.Hash) })
	titled := map[string][]Commit{}
	for _, c := range commits {
		titled[Title(c.Subject)] = append(titled[Title(c.Subject)], c)
	}
	revertedBy := map[string][]string{}
	for _, c := range commits {
		targets := withHashes(commits, c.Reverts.Hashes)
		if targets == nil && c.Reverts.Title != "" {
			targets = onlyEarlier(titled[c.Reverts.Title], c)
		}
		for _, target := range targets {
			revertedBy[target] = append(revertedBy[target], c.Hash)
		}
	}
	known := map[string]bool{}
	var stands func(hash string) bool
	stands = func(hash string) bool {
		if _, ok := known[hash]; !ok {
			known[hash] = false // ends a circle, which short hashes could be made to form
			known[hash] = !slices.ContainsFunc(revertedBy[hash], stands)
		}
		return known[hash]
	}
	undone := map[string][]string{}
	for _, c := range commits {
		for _, by := range revertedBy[c.Hash] {
			if stands(by) && !slices.Contains(undone[by], c.Hash) {
				undone[by] = append(undone[by], c.Hash)
			}
		}
	}
	return undone
}

// withHashes returns the full hash for each start that only one of the sorted commits has.
func withHashes(commits []Commit, starts []string) (hashes []string) {
	for _, start := range starts {
		i, _ := slices.BinarySearchFunc(commits, start, func(c Commit, start string) int { return strings.Compare(c.Hash, start) })
		has := func(i int) bool { return i < len(commits) && strings.HasPrefix(commits[i].Hash, start) }
		if has(i) && !has(i+1) {
			hashes = append(hashes, commits[i].Hash)
		}
	}
	return hashes
}

// onlyEarlier returns the hash of the one commit that came before a revert. A title that several have, such as "Fix typo", names none.
func onlyEarlier(commits []Commit, revert Commit) (hashes []string) {
	for _, c := range commits {
		if !c.Committed.After(revert.Committed) {
			hashes = append(hashes, c.Hash)
		}
	}
	if len(hashes) > 1 {
		return nil
	}
	return hashes
}
