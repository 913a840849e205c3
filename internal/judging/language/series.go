package language

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"path"

	"judge/sandbox"
)

//go:embed series
var seriesRunners embed.FS

const seriesDir = "/series"

// seriesRecipe says how to run a program on many inputs in one process, as a sandbox.Series. docs/languages.md describes
// the keys.
type seriesRecipe struct {
	Runner string   `yaml:"runner"`
	Build  string   `yaml:"build"`
	Run    []string `yaml:"run"`
}

func (s seriesRecipe) source() ([]byte, error) {
	return seriesRunners.ReadFile(path.Join("series", s.Runner))
}

func (s seriesRecipe) check() error {
	if _, err := s.source(); s.Runner != "" && (err != nil || len(s.Run) == 0) {
		return errors.New("series needs run, and Series.java, series.py or series.cjs as its runner")
	}
	return nil
}

// forSeries gives a recipe whose cache is the built runner. The runner takes the place of the self-test's program, which
// is what a cache is built from.
func (r recipe) forSeries() recipe {
	source, _ := r.Series.source() // check has found it.
	return recipe{
		ID: r.ID + ".series", Tools: r.Tools, Variables: r.Variables, CompileSeconds: r.CompileSeconds, CompileMemoryMiB: r.CompileMemoryMiB,
		Source: r.Series.Runner, SelfTest: string(source), Cache: cacheRecipe{Build: cmp.Or(r.Series.Build, copySource)},
	}
}

// warmSeries builds a runner ahead of its first use, which reports any failure.
func (t *Table) warmSeries(toolchain *Toolchain) {
	if toolchain.RunsInSeries() {
		_ = toolchain.series.prepareCache(t.ctx, t.config.CacheDir)
	}
}

// RunsInSeries reports whether the language has a runner for a series.
func (t *Toolchain) RunsInSeries() bool { return t.series != nil }

// SeriesCommand gives the command with which to start a sandbox.Series of a program whose toolchain RunsInSeries. It
// builds the runner if need be.
func (t *Table) SeriesCommand(ctx context.Context, p *Program, limits Limits) (sandbox.Command, error) {
	series := p.toolchain.series
	if err := series.prepareCache(ctx, t.config.CacheDir); err != nil {
		return sandbox.Command{}, fmt.Errorf("build the runner of a series: %w", err)
	}
	mounts := []sandbox.Mount{{Path: series.cache.Load().dir, At: seriesDir}}
	if p.cache.intact() {
		mounts = append(mounts, p.cache.mount())
	}
	return p.command(p.toolchain.recipe.Series.Run, limits, mounts...), nil
}
