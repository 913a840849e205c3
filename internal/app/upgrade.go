package app

import (
	"context"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/store"
)

// upgradePatience is how long one judge waits for another that may be upgrading the same folder.
const upgradePatience = 3 * time.Second

// upgradeIfOld brings the folder's database to the current format. It holds the server's lock meanwhile, because an
// older judge that is still serving could not go on with the new format.
func upgradeIfOld(ctx context.Context, dir string) error {
	path, lock := filepath.Join(dir, DatabaseName), flock.New(filepath.Join(dir, lockName))
	defer lock.Close()
	for start := time.Now(); time.Since(start) < upgradePatience; time.Sleep(upgradePatience / 30) {
		if old, err := store.NeedsUpgrade(ctx, path); err != nil || !old {
			return err
		}
		if locked, err := lock.TryLock(); err != nil {
			return err
		} else if locked {
			slog.Info("upgrading the database, and keeping a copy of the old one beside it", "path", path, "format", store.FormatVersion)
			files, err := blob.Open(filepath.Join(dir, FilesName))
			if err != nil {
				return err
			}
			return store.Upgrade(ctx, path, files)
		}
	}
	return message.New("data.upgrade-in-use", "Path", dir)
}
