package grade

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"judge/internal/judging/language"
	"judge/sandbox"
)

// These many compiled programs stay on disk while nobody uses them. A submission stays so that explaining it need not
// compile it again. Problems' stored programs are counted apart, so that a rush of submissions cannot push out a checker.
const (
	keptSubmissions    = 8
	keptStoredPrograms = 64
)

// builds is the cache of compiled programs, the most recently used last. A build is never removed while it is in use.
type builds struct {
	mutex sync.Mutex
	kept  []*build
}

type build struct {
	language.Build
	toolchain *language.Toolchain
	key       string
	users     int
	// stored is set once the build has been used for a program that a problem stores.
	stored bool
	// template is shared by all the runs of a problem's own program. It is nil if the language has none.
	template *sandbox.Template
	// differsInSeries is set once the program has been seen to behave differently in a series.
	differsInSeries atomic.Bool
	// compiling is held by the one caller that compiles it, until done is set.
	compiling *semaphore.Weighted
	done      atomic.Bool
}

// make calls compile unless the build is done, or another caller completes it meanwhile. The caller must already hold
// a slot: otherwise everyone who needs a problem's checker could be left waiting for the user who is last in line.
func (b *build) make(ctx context.Context, compile func() (language.Build, error)) error {
	if err := b.compiling.Acquire(ctx, 1); err != nil {
		return err
	}
	defer b.compiling.Release(1)
	if b.done.Load() {
		return nil
	}
	built, err := compile()
	if err == nil {
		b.Build = built
		b.done.Store(true)
	}
	return err
}

// claim finds a build, or adds one that is yet to be made. Release it after use.
func (b *builds) claim(toolchain *language.Toolchain, key string, stored bool) *build {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	var found *build
	if at := slices.IndexFunc(b.kept, func(k *build) bool { return k.toolchain == toolchain && k.key == key }); at >= 0 {
		found = b.kept[at]
		b.kept = slices.Delete(b.kept, at, at+1)
	} else {
		found = &build{toolchain: toolchain, key: key, template: toolchain.NewTemplate(), compiling: semaphore.NewWeighted(1)}
	}
	found.users++
	found.stored = found.stored || stored
	b.kept = append(b.kept, found)
	return found
}

// release ends one use of a build, and removes the oldest unused builds beyond the limits. A failed build is not kept,
// since a busy host may have caused the failure.
func (b *builds) release(used *build) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	used.users--
	excess := map[bool]int{false: -keptSubmissions, true: -keptStoredPrograms}
	for _, k := range b.kept {
		if k.users == 0 {
			excess[k.stored]++
		}
	}
	b.kept = slices.DeleteFunc(b.kept, func(k *build) bool {
		if k.users > 0 || excess[k.stored] <= 0 && k.Program != nil {
			return false
		}
		if excess[k.stored]--; k.Program != nil {
			k.Program.Remove()
		}
		return true
	})
}
