package follow

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/hearsay/hearsay/internal/mail/dbfile"
)

// A spool is a hidden folder beside the warehouse, for months that are downloaded and not yet loaded.
// A run holds its lock, so that one which cron starts while another is at work does not double the requests.
type spool struct{ dir *os.File }

// A download is a whole month in the spool.
type download struct {
	file  string
	size  int64
	asked time.Time
}

const draftName = "draft"

func openSpool(db string) (*spool, error) {
	folder, name := filepath.Split(dbfile.Resolve(db))
	path := filepath.Join(folder, "."+name+".follow")
	for {
		if err := os.Mkdir(path, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("cannot write in the folder of %s: %w", db, errors.Unwrap(err))
		}
		dir, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		// Some network file systems have no such locks. Two runs are then wasteful, and no worse.
		if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
			_ = dir.Close() // it was only read
			return nil, fmt.Errorf("another follow is at work on %s; try again when that has finished", db)
		}
		// A run that has just ended may have removed the folder that is now locked.
		locked, _ := dir.Stat()
		if current, _ := os.Stat(path); os.SameFile(locked, current) {
			return &spool{dir}, nil
		}
		_ = dir.Close() // likewise
	}
}

func (s *spool) close() {
	names, _ := s.dir.Readdirnames(0) // tidying is not worth an error
	for _, name := range names {
		if strings.HasPrefix(name, draftName) { // a kill has left it
			_ = os.Remove(filepath.Join(s.dir.Name(), name))
		}
	}
	_ = os.Remove(s.dir.Name()) // it stays while it has months to load
	_ = s.dir.Close()
}

func (s *spool) path(address string) string {
	return filepath.Join(s.dir.Name(), fmt.Sprintf("%.12x.mbox", sha256.Sum256([]byte(address))))
}

// find returns what an earlier run has left.
func (s *spool) find(address string) (download, bool) {
	info, err := os.Stat(s.path(address))
	if err != nil {
		return download{}, false
	}
	return download{s.path(address), info.Size(), info.ModTime()}, true
}

// save gives a download its name only once all of it is on the disk.
func (s *spool) save(address string, asked time.Time, fetch func(io.Writer) (int64, error)) (download, error) {
	d := download{file: s.path(address), asked: asked}
	f, err := os.CreateTemp(s.dir.Name(), draftName)
	if err != nil {
		return d, err
	}
	defer os.Remove(f.Name())
	d.size, err = fetch(f)
	if err := cmp.Or(err, f.Sync(), f.Close(), os.Chtimes(f.Name(), asked, asked)); err != nil {
		return d, err
	}
	return d, os.Rename(f.Name(), d.file)
}

func (s *spool) remove(address string) { _ = os.Remove(s.path(address)) } // a month that failed has no file
