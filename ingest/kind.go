package ingest

import (
	"context"
	"os"
	"regexp"
)

// A Kind is what sort of thing a source of mail is.
type Kind string

// The kinds of source.
const (
	KindList    Kind = "list" // on an [Archive]
	KindInbox   Kind = "public-inbox"
	KindMaildir Kind = "maildir"
	KindFolder  Kind = "folder"
	KindMbox    Kind = "mbox"    // or any other file of mail
	KindCommits Kind = "commits" // a [History]
)

// inboxTree is all that a public-inbox has at the top of a commit, in either layout.
var inboxTree = regexp.MustCompile(`^((m|d|[0-9a-f]{2}|ssoma\.index)\n)+$`)

// KindOf tells by its content what is at a path. An error is a [*Problem].
func KindOf(ctx context.Context, path string) (Kind, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", readProblem(path, err)
	case info.Mode().IsRegular():
		return KindMbox, nil
	case !info.IsDir():
		return "", problem(path, "this is neither a file nor a folder")
	case isMaildir(path):
		return KindMaildir, nil
	case isDir(path, "git", "0.git"):
		return KindInbox, nil
	case gitDir(path) == path && !isInbox(path):
		return KindFolder, nil
	}
	// Only its files tell a project's bare repository from a public-inbox.
	top, err := git(ctx, path, "ls-tree", "--name-only", "HEAD").Output()
	if isInbox(path) && (err != nil || inboxTree.Match(top)) {
		return KindInbox, nil //nolint:nilerr // reading it tells what is wrong
	}
	return KindCommits, nil
}
