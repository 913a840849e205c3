package grade

import (
	"context"
	"slices"
	"sync"

	"judge/internal/language"
)

// How many finished programs stay on disk: submissions, so that explaining one need not compile it again, and
// problems' own programs, which every submission needs.
const (
	keptSubmissions = 8
	keptTools       = 64
)

// builds keeps compiled programs, the most recently used last.
type builds struct {
	most  int
	mutex sync.Mutex
	kept  []*build
}

type build struct {
	language.Build
	toolchain *language.Toolchain
	key       string
	users     int
	// compiling is held by the one caller that compiles it, until done is set.
	compiling chan struct{}
	done      bool
}

// get calls compile unless the build is kept, or another caller is making it. Release the build after use.
func (b *builds) get(ctx context.Context, toolchain *language.Toolchain, key string, compile func() (language.Build, error)) (*build, error) {
	found := b.claim(toolchain, key)
	select {
	case found.compiling <- struct{}{}:
	case <-ctx.Done():
		b.release(found)
		return nil, ctx.Err()
	}
	var err error
	if !found.done {
		found.Build, err = compile()
		found.done = err == nil
	}
	if <-found.compiling; err != nil {
		b.release(found)
		return nil, err
	}
	return found, nil
}

func (b *builds) claim(toolchain *language.Toolchain, key string) *build {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	found := &build{toolchain: toolchain, key: key, compiling: make(chan struct{}, 1)}
	if at := slices.IndexFunc(b.kept, func(k *build) bool { return k.toolchain == toolchain && k.key == key }); at >= 0 {
		found = b.kept[at]
		b.kept = slices.Delete(b.kept, at, at+1)
	}
	found.users++
	b.kept = append(b.kept, found)
	return found
}

// release keeps no failure, since a busy host may have caused it.
func (b *builds) release(used *build) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	used.users--
	excess := len(b.kept) - b.most
	b.kept = slices.DeleteFunc(b.kept, func(k *build) bool {
		if k.users > 0 || excess <= 0 && k.Program != nil {
			return false
		}
		if excess--; k.Program != nil {
			k.Program.Remove()
		}
		return true
	})
}
