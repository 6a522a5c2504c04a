package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// isInbox reports whether a folder is a bare git repository, or a clone of a public-inbox, whose work tree is one file "m".
func isInbox(dir string) bool {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	if isDir(dir, "objects") && isDir(dir, "refs") && exists("HEAD") {
		return true
	}
	if !isDir(dir, ".git") {
		return false
	}
	entries, _ := os.ReadDir(dir) // the walk reports a folder that cannot be read
	return exists("m") || exists("d") && len(entries) == 2 || len(entries) == 1
}

var epochName = regexp.MustCompile(`^\d+\.git$`)

// isSkippedEpoch reports whether a folder is the empty repository that public-inbox-clone --epoch leaves for each other epoch.
func isSkippedEpoch(dir string) bool {
	if !epochName.MatchString(filepath.Base(dir)) || !isInbox(dir) {
		return false
	}
	empty := true
	err := filepath.WalkDir(filepath.Join(dir, "objects"), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "packs" { // git update-server-info writes that one
			empty = false
			return fs.SkipAll
		}
		return err
	})
	return empty && err == nil
}

// A mail is the file "m" of its own commit or, in the older layout, a file named by a hash. A deleted one is "d".
var inboxMail = regexp.MustCompile(`^(m|[0-9a-f]{2}/[0-9a-f]{38})\n$`)

// ReadInbox yields the mails of a public-inbox git repository. It needs git, and fetches nothing.
// Every error is a [*Problem], and each mail that a partial copy lacks is one.
func ReadInbox(ctx context.Context, dir string) iter.Seq2[Item, error] {
	return (&Inbox{Dir: dir}).Read(ctx)
}

// An Inbox is a public-inbox git repository that can be read from where an earlier reading ended.
type Inbox struct {
	Dir string

	after, upTo mark
}

// A mark is the commits that were read up to, and the blobs before them that the repository lacked.
type mark struct{ tips, lacking []string }

// mostLacking is how many lacking blobs a mark holds. Each takes a run of git to look for.
const mostLacking = 100

var markForm = regexp.MustCompile(`^tips((?: [0-9a-f]+)+) lacking((?: [0-9a-f]+)*)$`)

// Mark returns how far [Inbox.Read] came, or "" if it must all be read again next time.
func (b *Inbox) Mark() string {
	if len(b.upTo.tips) == 0 || len(b.upTo.lacking) > mostLacking {
		return ""
	}
	return strings.Join(slices.Concat([]string{"tips"}, b.upTo.tips, []string{"lacking"}, b.upTo.lacking), " ")
}

// Resume makes [Inbox.Read] pass over what came before a mark, and reports whether it can.
// It cannot if those commits are gone, or if a mail that was lacking has come since.
func (b *Inbox) Resume(ctx context.Context, at string) bool {
	m := markForm.FindStringSubmatch(at)
	if m == nil {
		return false
	}
	has := func(id string) bool { return git(ctx, b.Dir, "cat-file", "-e", id).Run() == nil }
	tips, lacking := strings.Fields(m[1]), strings.Fields(m[2])
	if slices.ContainsFunc(lacking, has) || slices.ContainsFunc(tips, func(id string) bool { return !has(id) }) {
		return false
	}
	b.after = mark{tips, lacking}
	return true
}

// Read is [ReadInbox].
func (b *Inbox) Read(ctx context.Context) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var exit *exec.ExitError
		switch dir, err := b.Dir, b.read(ctx, withEnclosed(yield)); {
		case errors.Is(err, exec.ErrNotFound):
			yield(Item{}, problem(dir, "reading a public-inbox repository needs git; install it"))
		case errors.As(err, &exit) && len(exit.Stderr) > 0:
			yield(Item{}, problem(dir, "git: %s", firstLine(exit.Stderr)))
		case err != nil:
			yield(Item{}, readProblem(dir, err))
		}
	}
}

func (b *Inbox) source(blob string) string { return b.Dir + ", blob " + blob[:12] }

func (b *Inbox) read(ctx context.Context, yield func(Item, error) bool) error {
	b.upTo = mark{}
	out, err := git(ctx, b.Dir, "rev-parse", "--branches").Output()
	if err != nil {
		return err
	}
	tips := strings.Fields(string(out))
	present, lacking, err := b.list(ctx, tips)
	if err != nil {
		return err
	}
	if len(present)+len(lacking)+len(b.after.tips) == 0 {
		return errors.New("this git repository is not a public-inbox: it holds no mail")
	}
	for _, blob := range lacking {
		const reason = "this copy of the repository lacks the mail; a full clone has it"
		if !yield(Item{}, problem(b.source(blob), reason)) {
			return nil
		}
	}
	whole := true
	err = b.readBlobs(ctx, present, func(item Item, err error) bool {
		more := yield(item, err)
		whole = whole && more && (err == nil || !strings.HasSuffix(err.Error(), tryFsck))
		return more
	})
	// A shallow clone may yet get the commits before its first.
	if _, shallow := os.Stat(filepath.Join(gitDir(b.Dir), "shallow")); err == nil && whole && shallow != nil {
		b.upTo = mark{tips, slices.Concat(b.after.lacking, lacking)}
	}
	return err
}

// list returns the ids of the mails' blobs. In a partial clone, asking cat-file for a lacking one would end it.
func (b *Inbox) list(ctx context.Context, tips []string) (present, lacking []string, _ error) {
	walk := git(ctx, b.Dir, "rev-list", "--objects", "--missing=print", "--stdin")
	for _, tip := range b.after.tips {
		tips = append(slices.Clip(tips), "^"+tip)
	}
	walk.Stdin = strings.NewReader(strings.Join(tips, "\n") + "\n")
	objects, err := walk.Output()
	for line := range bytes.Lines(objects) {
		if id, ok := bytes.CutPrefix(line, []byte("?")); ok {
			lacking = append(lacking, string(bytes.TrimSpace(id)))
		} else if id, name, ok := bytes.Cut(line, []byte(" ")); ok && inboxMail.Match(name) {
			present = append(present, string(id))
		}
	}
	slices.Sort(lacking)
	return present, lacking, err
}

func (b *Inbox) readBlobs(ctx context.Context, blobs []string, yield func(Item, error) bool) error {
	batch := git(ctx, b.Dir, "cat-file", "--batch", "--buffer")
	batch.Stdin = strings.NewReader(strings.Join(blobs, "\n") + "\n")
	pipe, err := batch.StdoutPipe()
	if err == nil {
		err = batch.Start()
	}
	if err != nil {
		return err
	}
	defer func() { _, _ = pipe.Close(), batch.Wait() }() // a failure shows as output that is cut short
	in := bufio.NewReaderSize(pipe, 1<<16)
	for i, blob := range blobs {
		item, err := readBlob(b.source(blob), in)
		if p := new(*Problem); err != nil && !errors.As(err, p) {
			return fmt.Errorf("git stopped at blob %.12s, so %d mails were not read; try git fsck", blob, len(blobs)-i)
		}
		if !yield(item, err) {
			break
		}
	}
	return nil
}

const tryFsck = "try git fsck"

// readBlob reads one answer of git cat-file --batch. After a [*Problem], the next can be read.
func readBlob(source string, in *bufio.Reader) (Item, error) {
	line, err := in.ReadString('\n')
	if err != nil {
		return Item{}, err
	}
	size, err := strconv.Atoi(line[strings.LastIndexByte(line, ' ')+1 : len(line)-1])
	if err != nil {
		return Item{}, problem(source, "git cannot read the mail; "+tryFsck)
	}
	if size > maxMessage {
		_, err := in.Discard(size + 1)
		return Item{}, cmp.Or(err, tooLarge(source))
	}
	raw := make([]byte, size+1) // a line end follows it
	if _, err := io.ReadFull(in, raw); err != nil {
		return Item{}, err
	}
	if raw = raw[:size]; len(bytes.TrimSpace(raw)) == 0 {
		return Item{}, problem(source, "the mail is empty")
	}
	if line, mail, _ := bytes.Cut(raw, []byte("\n")); isEnvelope(line) {
		raw = mail
	}
	return Item{Source: source, raw: raw}, nil
}
