package main

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"judge/internal/base/blob"
	"judge/internal/core/store"
	"judge/internal/format/icpc"
	"judge/internal/judging/importer"
)

// calibration is what running a package's own programs has made of it.
type calibration struct {
	Package icpc.Package `json:"package"`
	// Made has the files that the package itself lacks, such as the ids of unit tests' cases, and calls turned into JSON.
	Made [][]byte `json:"made"`
}

// calibrateOnce caches the result of running the package's own programs, so that only the first grading waits for them,
// and every later one has the same time limit.
func calibrateOnce(ctx context.Context, imp *importer.Importer) error {
	identity := sha256.New()
	cache, err := os.UserCacheDir()
	if err != nil || json.NewEncoder(identity).Encode(imp.Package) != nil {
		return imp.Calibrate(ctx)
	}
	fmt.Fprint(identity, store.FormatVersion, imp.Languages.Offered().IDs())
	path := filepath.Join(cache, "judge", "packages", fmt.Sprintf("%x.json", identity.Sum(nil)))
	var cached calibration
	if content, err := os.ReadFile(path); err == nil && json.Unmarshal(content, &cached) == nil && cached.Package.Manifest.Limits.CPUMillis > 0 {
		return cached.restore(imp)
	}
	fresh, err := calibrate(ctx, imp)
	if err != nil {
		return err
	}
	if content, err := json.Marshal(fresh); err == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, content, 0o600) // Without it, the next grading calibrates again.
	}
	return nil
}

func calibrate(ctx context.Context, imp *importer.Importer) (c calibration, err error) {
	known := map[blob.Hash]bool{}
	for _, hash := range imp.Manifest.Files() {
		known[hash] = true
	}
	if err := imp.Calibrate(ctx); err != nil {
		return c, err
	}
	c.Package = imp.Package
	for _, hash := range imp.Manifest.Files() {
		if known[hash] {
			continue
		}
		content, err := imp.Files.Read(hash)
		if err != nil {
			return c, err
		}
		known[hash], c.Made = true, append(c.Made, content)
	}
	return c, nil
}

// restore leaves an importer that has read the same package as if it had calibrated it.
func (c calibration) restore(imp *importer.Importer) error {
	imp.Package = c.Package
	for _, content := range c.Made {
		if _, err := imp.Files.Put(content); err != nil {
			return err
		}
	}
	return nil
}
