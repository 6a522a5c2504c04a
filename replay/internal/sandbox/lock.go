package sandbox

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

// The ways to lock.
const (
	Exclusive = syscall.LOCK_EX
	Shared    = syscall.LOCK_SH
)

// Lock takes a lock on a folder, which the system lets go of when we die. It does not wait.
func Lock(dir string, how int) (*os.File, error) {
	f, err := os.OpenFile(dir, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(f.Fd()), how|syscall.LOCK_NB); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// WaitForLock takes an exclusive lock, and calls waiting once if someone else has it.
func WaitForLock(ctx context.Context, dir string, waiting func()) (*os.File, error) {
	for first := true; ; first = false {
		if f, err := Lock(dir, Exclusive); !errors.Is(err, syscall.EWOULDBLOCK) {
			return f, err
		}
		if first {
			waiting()
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// Hold keeps a shared lock on a folder until the box is closed.
func (b *Box) Hold(dir string) error {
	f, err := Lock(dir, Shared)
	if err == nil {
		b.locks = append(b.locks, f)
	}
	return err
}
