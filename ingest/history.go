package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

// A Commit is the commit that a [Message] describes.
type Commit struct {
	Hash       string
	Parent     string // the first; empty for a root
	Repository string // the folder that it was read from
}

// CommitSuffix follows a commit's hash in the ID of its message.
const CommitSuffix = "@git.invalid"

// A History is the commit messages of a git repository's current branch. Other branches mostly repeat them.
type History struct {
	Dir string

	earlier []reading
	after   []string // as rev-list takes them
	upTo    string
}

var objectName = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// Mark returns how far [History.Read] came on each branch, or "" if it did not come to the end.
func (h *History) Mark() string { return h.upTo }

// Resume makes [History.Read] pass over what came before a mark, and reports whether it can.
func (h *History) Resume(ctx context.Context, at string) bool {
	h.earlier, h.after = readings(at), nil
	for _, r := range h.earlier {
		if !r.shallow && h.has(ctx, r.tip) {
			h.after = append(h.after, "^"+r.tip)
		}
	}
	return h.after != nil
}

// Read yields each commit's message, dated when it was committed. It needs git, and fetches nothing.
// Every error is a [*Problem].
func (h *History) Read(ctx context.Context) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		if err := h.read(ctx, yield); errors.Is(err, exec.ErrNotFound) {
			yield(Item{}, problem(h.Dir, "reading commits needs git; install it"))
		} else if err != nil {
			yield(Item{}, readProblem(h.Dir, err))
		}
	}
}

func (h *History) read(ctx context.Context, yield func(Item, error) bool) error {
	h.upTo = ""
	now, err := h.current(ctx)
	if err != nil {
		return err
	}
	if whole, err := h.walk(ctx, append([]string{now.tip}, h.after...), yield); err != nil || !whole {
		return err
	}
	superseded := func(old reading) bool {
		if old.onBranch() {
			return old.branch == now.branch
		}
		return h.descends(ctx, now.tip, old.tip)
	}
	h.upTo = markOf(append(slices.DeleteFunc(slices.Clone(h.earlier), superseded), now))
	return nil
}

// Message returns the message of the commit with a full hash, on any branch, as [History.Read] would give it.
func (h *History) Message(ctx context.Context, hash string) (m *Message, err error) {
	if !objectName.MatchString(hash) {
		return nil, problem(h.Dir, "%q is not the full hash of a commit", hash)
	}
	_, failure := h.walk(ctx, []string{"--max-count=1", hash}, func(item Item, unread error) bool {
		if err = unread; err == nil {
			m, _ = item.Decode() // it is decoded already
		}
		return true
	})
	if m == nil && err == nil {
		err = cmp.Or[error](readProblem(h.Dir, failure), problem(h.Dir, "it has no commit %s", hash))
	}
	return m, err
}

// current returns what is checked out.
func (h *History) current(ctx context.Context) (reading, error) {
	shallow, err := git(ctx, h.Dir, "rev-parse", "--is-shallow-repository").Output()
	if exit := new(*exec.ExitError); errors.As(err, exit) {
		return reading{}, errors.New("it is not a git repository; give the folder that holds .git, or a bare one")
	} else if err != nil {
		return reading{}, err
	}
	head, err := git(ctx, h.Dir, "rev-parse", "--verify", "HEAD^{commit}").Output()
	if err != nil {
		return reading{}, errors.New("its current branch has no commits")
	}
	branch, _ := git(ctx, h.Dir, "symbolic-ref", "--quiet", "HEAD").Output() // it fails if HEAD is detached
	return reading{
		tip: strings.TrimSpace(string(head)), branch: cmp.Or(strings.TrimSpace(string(branch)), detached),
		shallow: bytes.HasPrefix(shallow, []byte("true")),
	}, nil
}

// walk reports whether it came to the end. It uses rev-list, whose output no setting of the repository changes.
func (h *History) walk(ctx context.Context, revisions []string, yield func(Item, error) bool) (bool, error) {
	args := append([]string{"rev-list", "--encoding=UTF-8", "--format=%P%n%ct%n%an%n%ae%n%B%x00"}, revisions...)
	var complaint bytes.Buffer
	list := git(ctx, h.Dir, append(args, "--")...)
	list.Stderr = &complaint
	pipe, err := list.StdoutPipe()
	if err == nil {
		err = list.Start()
	}
	if err != nil {
		return false, err
	}
	repository, _ := filepath.Abs(h.Dir) // fails only without a working folder
	for in := bufio.NewReaderSize(pipe, 1<<16); ; {
		record, err := in.ReadBytes(0)
		if err != nil {
			if failure := list.Wait(); failure != nil || !errors.Is(err, io.EOF) {
				return false, fmt.Errorf("git stopped before the end of the history: %s; try git fsck", firstLine(complaint.Bytes()))
			}
			return true, nil
		}
		if !yield(h.item(record[:len(record)-1], repository)) {
			_, _ = pipe.Close(), list.Wait() // it is cut short on purpose
			return false, nil
		}
	}
}

func (h *History) item(record []byte, repository string) (Item, error) {
	fields := strings.SplitN(strings.TrimPrefix(toUTF8(bytes.TrimLeft(record, "\n"), ""), "commit "), "\n", 6)
	if len(fields) < 6 || !objectName.MatchString(fields[0]) {
		return Item{}, problem(h.Dir, "git listed something that is no commit; try git fsck")
	}
	hash, parents, date, name, address, text := fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]
	source := h.Dir + ", commit " + hash[:12]
	if len(text) > maxText {
		return Item{}, problem(source, "its message is over the limit of %d MB", maxText>>20)
	}
	parent, _, _ := strings.Cut(parents, " ")
	mailbox, _, _ := strings.Cut(address, "@")
	m := &Message{
		ID: hash + CommitSuffix, Author: cmp.Or(norm.NFC.String(name), mailbox), Address: address,
		Body: strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) + "\n", Commit: &Commit{hash, parent, repository},
	}
	m.Subject, _, _ = strings.Cut(m.Body, "\n")
	const year10000 = 253402300800
	if seconds, err := strconv.ParseInt(date, 10, 64); err == nil && seconds > 0 && seconds < year10000 {
		m.Sent = time.Unix(seconds, 0).UTC()
	}
	return Item{Source: source, decoded: m}, nil
}
