package stage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// lock makes the work folder and takes its lock, which the system releases if
// the process dies. Unlocking removes the folder, so a waiter may win the lock
// on a file that is gone; it then starts again.
func lock(ctx context.Context, work string, waiting func()) (unlock func(), err error) {
	waiting = sync.OnceFunc(waiting)
	path := filepath.Join(work, "lock")
	for {
		l := flock.New(path)
		locked := false
		err := os.MkdirAll(work, 0o777)
		if err == nil {
			locked, err = l.TryLock()
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if locked && stillThere(l, path) {
			return func() {
				// Unix must remove it while it is held; Windows can only after.
				removed := os.Remove(path) == nil
				l.Close()
				if !removed {
					os.Remove(path)
				}
				os.Remove(work)
			}, nil
		}
		l.Close()
		waiting()
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func stillThere(l *flock.Flock, path string) bool {
	held, err := l.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(path)
	return err == nil && os.SameFile(held, named)
}
