package language

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"judge/internal/base/message"
	"judge/internal/value/program"
	"judge/sandbox"
)

// maxInstallationsTried bounds the self-tests of a language that is installed many times and never works.
const maxInstallationsTried = 4

// Config sets up a Table.
type Config struct {
	// File is the operator's own rows, if any.
	File string
	// CacheDir defaults to a folder under the user's cache folder.
	CacheDir string
	// OneShot is for a command that grades and exits. It trusts a self-test that the same toolchain passed in an
	// earlier process. It also makes Toolchain wait for the cache to be built, since the process will not live to build
	// it in the background.
	OneShot bool
}

// Table is every language and what is known of it on this machine.
type Table struct {
	box     *sandbox.Sandbox
	config  Config
	entries []*entry
	// frameworks are only tested when they are first needed.
	frameworks []*entry

	// Self-tests outlive the callers that ask for them, until Close.
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	// scripts makes the toolchain for build and run scripts when it is first needed.
	scripts func() *Toolchain
}

// entry is one language of a Table. Its toolchain and trouble may be read once checked is closed.
type entry struct {
	recipe    recipe
	begin     sync.Once
	checked   chan struct{}
	toolchain *Toolchain
	trouble   error
	// warming is held while the cache is being built.
	warming sync.Mutex
}

// NewTable reads the list of languages, without running any self-test. It refuses a bad file with a message.Message.
func NewTable(box *sandbox.Sandbox, config Config) (*Table, error) {
	recipes, err := recipesWith(config.File)
	if err != nil {
		return nil, message.New("language.bad-file", "Cause", err)
	}
	config.CacheDir = usableCacheDir(config.CacheDir, box)
	t := &Table{box: box, config: config}
	t.scripts = sync.OnceValue(t.scriptToolchain)
	t.ctx, t.cancel = context.WithCancel(context.Background())
	for _, r := range recipes {
		t.entries = append(t.entries, newEntry(r))
	}
	return t, t.addFrameworks(recipes)
}

func newEntry(r recipe) *entry {
	e := &entry{recipe: r, checked: make(chan struct{})}
	if missing := slices.IndexFunc(r.Tools, func(t tool) bool { return len(t.candidates()) == 0 }); missing >= 0 {
		e.fail(notFound(r.Tools[missing]))
	}
	return e
}

// fail settles an entry that is not worth a self-test.
func (e *entry) fail(trouble error) {
	e.begin.Do(func() {
		e.trouble = trouble
		close(e.checked)
	})
}

// failed is false until the entry is known not to work.
func (e *entry) failed() bool {
	select {
	case <-e.checked:
		return e.trouble != nil
	default:
		return false
	}
}

func notFound(t tool) error { return fmt.Errorf("%s was not found", strings.Join(t.Programs, " or ")) }

// usableCacheDir gives the folder for caches. If that cannot be made, it gives one that lasts only as long as the
// sandbox.
func usableCacheDir(dir string, box *sandbox.Sandbox) string {
	if user, err := os.UserCacheDir(); dir == "" && err == nil {
		dir = filepath.Join(user, "judge", "toolchains")
	}
	if dir == "" || os.MkdirAll(dir, 0o700) != nil {
		return box.WorkDir()
	}
	return dir
}

// Close stops self-tests, cache builds and resident compilers.
func (t *Table) Close() {
	t.cancel()
	t.running.Wait()
}

// CheckAll tests every language and then builds their caches, one at a time and in the background.
func (t *Table) CheckAll() {
	t.running.Go(func() {
		for _, e := range t.entries {
			if _, err := t.Toolchain(t.ctx, e.recipe.ID); err != nil && t.ctx.Err() == nil {
				slog.Debug("language not offered", "cause", err)
			}
		}
		// Only a self-test shows whether Python has a framework. The others' files were looked for at the start.
		for _, e := range t.frameworks {
			if e.recipe.Dialect == pythonDialect {
				_, _ = t.toolchainOf(t.ctx, e)
			}
		}
		for _, e := range t.entries {
			if t.ctx.Err() == nil && e.toolchain != nil {
				t.warm(e, e.toolchain)
			}
		}
		for _, e := range t.entries {
			if t.ctx.Err() == nil && e.toolchain != nil {
				t.warmSeries(e.toolchain)
				t.warmSecond(e.toolchain)
			}
		}
	})
}

// Languages describes the table as it stands now.
func (t *Table) Languages() program.Languages {
	var languages program.Languages
	for _, e := range t.entries {
		l := e.recipe.describe()
		l.Frameworks = t.frameworksFor(l.ID)
		select {
		case <-e.checked:
			if e.trouble != nil {
				l.State, l.Trouble, l.Fix = program.Unavailable, e.trouble.Error(), e.recipe.Install
			} else {
				l.State, l.Version = program.Ready, e.toolchain.version
			}
		default:
		}
		languages = append(languages, l)
	}
	return languages
}

// Toolchain gives a language's toolchain once it has passed its self-test, which it starts if need be.
func (t *Table) Toolchain(ctx context.Context, id string) (*Toolchain, error) {
	if id == scriptID {
		return t.scripts(), nil
	}
	at := slices.IndexFunc(t.entries, func(e *entry) bool { return e.recipe.ID == id })
	if at < 0 {
		return nil, fmt.Errorf("there is no language %q", id)
	}
	return t.toolchainOf(ctx, t.entries[at])
}

func (t *Table) toolchainOf(ctx context.Context, e *entry) (*Toolchain, error) {
	e.begin.Do(func() {
		t.running.Go(func() {
			defer close(e.checked)
			e.toolchain, e.trouble = t.find(e)
		})
	})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-e.checked:
	}
	if e.trouble != nil {
		return nil, fmt.Errorf("%s is not available: %w", e.recipe.Name, e.trouble)
	}
	if c := e.toolchain.cache.Load(); c != nil && !c.intact() && e.toolchain.cache.CompareAndSwap(c, nil) {
		t.running.Go(func() { t.warm(e, e.toolchain) })
	}
	return e.toolchain, nil
}

// Ready gives the id of the language that choose picks. It chooses again if that one fails its self-test, as
// Python may where PyPy works.
func (t *Table) Ready(ctx context.Context, choose func(program.Languages) (program.Language, error)) (string, error) {
	for {
		chosen, err := choose(t.Languages())
		if err != nil {
			return "", err
		}
		if _, err := t.Toolchain(ctx, chosen.ID); err == nil || ctx.Err() != nil {
			return chosen.ID, err
		}
	}
}

// find returns the first installation that passes the self-test.
func (t *Table) find(e *entry) (*Toolchain, error) {
	helpers, err := firstInstallations(t.ctx, e.recipe.Tools[1:])
	if err != nil {
		return nil, err
	}
	var failures []error
	for program := range e.recipe.Tools[0].installations(t.ctx) {
		toolchain, err := newToolchain(e.recipe, t.box, slices.Concat([]string{program}, helpers))
		if err == nil {
			err = t.passSelfTest(e, toolchain)
		}
		if err == nil {
			if e.recipe.Resident != "" && !t.config.OneShot {
				toolchain.resident = &resident{toolchain: toolchain, ctx: t.ctx, running: &t.running, idle: make(chan *compiler, 1)}
			}
			return toolchain, nil
		}
		if failures = append(failures, fmt.Errorf("%s fails in the sandbox: %w", program, err)); len(failures) == maxInstallationsTried {
			break
		}
	}
	if len(failures) == 0 {
		return nil, notFound(e.recipe.Tools[0])
	}
	return nil, errors.Join(failures...)
}

func firstInstallations(ctx context.Context, tools []tool) ([]string, error) {
	programs := make([]string, len(tools))
	for i, t := range tools {
		for programs[i] = range t.installations(ctx) {
			break
		}
		if programs[i] == "" {
			return nil, notFound(t)
		}
	}
	return programs, nil
}

func (t *Table) passSelfTest(e *entry, toolchain *Toolchain) error {
	passed := toolchain.storedName(t.config.CacheDir) + ".passed"
	toolchain.cache.Store(toolchain.storedCache(t.config.CacheDir))
	if second := toolchain.second; second != nil {
		second.cache.Store(second.storedCache(t.config.CacheDir))
	}
	if version, err := os.ReadFile(passed); err == nil && len(version) > 0 && t.config.OneShot {
		toolchain.version = string(version)
		t.warm(e, toolchain)
		return nil
	}
	var err error
	if toolchain.version, err = toolchain.askVersion(t.ctx); err != nil {
		return err
	}
	if t.config.OneShot || e.recipe.Cache.First {
		t.warm(e, toolchain)
	}
	err = toolchain.selfTest(t.ctx, toolchain.cache.Load())
	if err != nil && t.ctx.Err() == nil && toolchain.cache.Swap(nil) != nil {
		_ = os.Remove(toolchain.storedName(t.config.CacheDir) + ".listing") // It will be built again.
		err = toolchain.selfTest(t.ctx, nil)
	}
	if err != nil {
		return err
	}
	_ = os.WriteFile(passed, []byte(toolchain.version), 0o600) // Without it, the next command tests again.
	return nil
}

// warm loads or builds the toolchain's cache. A failure is only logged, since without its cache a language is merely
// slower.
func (t *Table) warm(e *entry, toolchain *Toolchain) {
	e.warming.Lock()
	defer e.warming.Unlock()
	if err := toolchain.prepareCache(t.ctx, t.config.CacheDir); err != nil && t.ctx.Err() == nil {
		slog.Warn("compiling without a cache", "language", e.recipe.ID, "cause", err)
	}
}

// Listed describes the languages without looking for them, for a server that runs no programs itself.
func Listed(file string) (program.Languages, error) {
	recipes, err := recipesWith(file)
	if err != nil {
		return nil, message.New("language.bad-file", "Cause", err)
	}
	var languages program.Languages
	for _, r := range recipes {
		languages = append(languages, r.describe())
	}
	return languages, nil
}

func (r recipe) describe() program.Language {
	return program.Language{ID: r.ID, Name: r.Name, Extensions: r.Extensions, TimeFactor: r.TimeFactor, Flags: r.Flags, Yields: r.Yields, State: program.Checking}
}
