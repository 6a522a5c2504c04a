package warehouse

import (
	"context"
	"os"
	"slices"
	"sync"

	"github.com/hearsay/hearsay/internal/mail/dbfile"
)

// held lists the warehouses that this process has open. A file that is listed is never opened again, under
// any name: DuckDB's lock is a POSIX lock, which goes when the process closes any descriptor of the file.
var held struct {
	sync.Mutex
	all []*holding
}

// A holding is one open file, and how many use it.
type holding struct {
	*Warehouse
	file   string // resolved
	info   os.FileInfo
	write  bool
	outlet string
	users  int
}

// share opens a warehouse or joins those who have it open. It returns ErrBusy where waiting may help.
func share(ctx context.Context, path string, o Options) (*Warehouse, error) {
	held.Lock()
	defer held.Unlock()
	file := dbfile.Resolve(path)
	info, _ := os.Stat(file) // nil if there is none
	// DuckDB knows its open files by name, so one that was replaced must first be let go.
	at := slices.IndexFunc(held.all, func(h *holding) bool { return os.SameFile(h.info, info) || h.file == file })
	if at < 0 {
		w, err := openFile(ctx, path, file, o)
		if err != nil {
			return nil, err
		}
		info, _ = os.Stat(file) // it may be new
		at = len(held.all)
		held.all = append(held.all, &holding{Warehouse: w, file: file, info: info, write: o.Write, outlet: o.outlet})
	} else if h := held.all[at]; !os.SameFile(h.info, info) || h.write != o.Write || h.outlet != o.outlet {
		return nil, ErrBusy
	}
	h := held.all[at]
	h.users++
	return &Warehouse{path: path, db: h.db, close: sync.OnceValue(h.release)}, nil
}

func (h *holding) release() error {
	held.Lock()
	defer held.Unlock()
	if h.users--; h.users > 0 {
		return nil
	}
	held.all = slices.DeleteFunc(held.all, func(other *holding) bool { return other == h })
	return h.Close()
}

// heldFiles returns a test of whether a path names a file of a warehouse that this process has open now.
func heldFiles() func(path string) bool {
	held.Lock()
	defer held.Unlock()
	var sets []dbfile.Set
	for _, h := range held.all {
		sets = append(sets, dbfile.Of(h.file))
	}
	return func(path string) bool {
		return slices.ContainsFunc(sets, func(s dbfile.Set) bool { return s.Has(path) })
	}
}
