package language

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"judge/sandbox"
)

const (
	maxCacheBytes   = 1 << 30
	cacheBuildLimit = 5 * time.Minute
	lockRetryPause  = 100 * time.Millisecond
)

// cache is a folder of files that speed up compiling or running, such as precompiled headers. A recipe's cache.build
// makes them.
type cache struct {
	dir string
	// listing is the size and time of each file when the cache passed its self-test.
	listing string
}

func list(dir string) (string, error) {
	var listing strings.Builder
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			fmt.Fprintln(&listing, name, info.Size(), info.ModTime().UnixNano())
		}
		return err
	})
	return listing.String(), err
}

// intact reports whether the cache exists and nothing has changed its files since it was built.
func (c *cache) intact() bool {
	if c == nil {
		return false
	}
	listing, err := list(c.dir)
	return err == nil && listing == c.listing
}

func (c *cache) mount() sandbox.Mount { return sandbox.Mount{Path: c.dir, At: cacheDir} }

// storedName is the start of the name of everything kept under root for this toolchain.
func (t *Toolchain) storedName(root string) string {
	return filepath.Join(root, t.recipe.ID+"-"+t.fingerprint)
}

// storedCache is the cache under root, or nil if it is missing or damaged.
func (t *Toolchain) storedCache(root string) *cache {
	listing, err := os.ReadFile(t.storedName(root) + ".listing")
	if c := (&cache{dir: t.storedName(root), listing: string(listing)}); err == nil && c.intact() {
		return c
	}
	return nil
}

// prepareCache loads the cache or builds it. Judges that share root take turns.
func (t *Toolchain) prepareCache(ctx context.Context, root string) error {
	if t.recipe.Cache.Build == "" || t.cache.Load().intact() {
		return nil
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(root, t.recipe.ID+".lock"))
	if _, err := lock.TryLockContext(ctx, lockRetryPause); err != nil {
		return err
	}
	defer lock.Close()
	c := t.storedCache(root)
	if c == nil {
		var err error
		if c, err = t.buildCache(ctx, t.storedName(root)); err != nil {
			return errors.Join(err, os.RemoveAll(t.storedName(root)))
		}
		t.removeOldCaches(root)
	}
	t.cache.Store(c)
	return nil
}

func (t *Toolchain) buildCache(ctx context.Context, dir string) (*cache, error) {
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	source, err := t.recipe.layOut(t.recipe.selfTestSource())
	if err != nil {
		return nil, err
	}
	sources, err := t.writeFiles(source.files())
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(sources.Path)

	command := t.script(t.recipe.Cache.Build, source.start())
	command.Mounts = append(command.Mounts, sources)
	command.Keep = &sandbox.Keep{From: outputDir, To: dir, MaxBytes: maxCacheBytes}
	command.Limits.CPU, command.Limits.Wall = cacheBuildLimit, 3*cacheBuildLimit
	command.Limits.ScratchBytes, command.Limits.MemoryBytes = maxCacheBytes, maxCacheBytes+t.CompileMemoryBytes()
	result, err := t.box.Run(ctx, command)
	if err != nil {
		return nil, err
	}
	if !result.Succeeded() {
		return nil, errors.New(describeFailure(result))
	}
	c := &cache{dir: dir}
	if c.listing, err = list(dir); err != nil {
		return nil, err
	}
	// The runner of a series has no program of its own to try. Its results are compared with ordinary runs instead.
	if len(t.recipe.Run) > 0 {
		if err := t.selfTest(ctx, c); err != nil {
			return nil, err
		}
	}
	return c, os.WriteFile(dir+".listing", []byte(c.listing), 0o600)
}

// removeOldCaches frees what earlier versions of the toolchain left. A judge that still uses one sees that
// it is no longer intact.
func (t *Toolchain) removeOldCaches(root string) {
	const age = 30 * 24 * time.Hour
	paths, _ := filepath.Glob(filepath.Join(root, t.recipe.ID+"-"+strings.Repeat("[0-9a-f]", len(t.fingerprint))+"*"))
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > age && !strings.HasPrefix(path, t.storedName(root)) {
			_ = os.RemoveAll(path)
		}
	}
}
