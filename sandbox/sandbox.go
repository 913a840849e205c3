//go:build linux && cgo

package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Sandbox runs commands. Open one per process, and Close it.
type Sandbox struct {
	isolation Isolation
	hidden    []string
	hostPaths hostPaths
	filter    []unix.SockFilter
	workDir   string
	// cgroups is nil where accounting is by sampling.
	cgroups *cgroupHome
	stock   cgroupStock
	janitor *janitor
	claims  []*os.File
	zygotes zygotePool
	// templates are the idle zygotes that have one.
	templates templatePool

	// open is held for reading by each run, so that Close waits for them.
	open     sync.RWMutex
	closed   bool
	cleanups sync.WaitGroup
}

// Open prepares the host and proves, by a run, that isolation works. If it does not, the error is an
// *UnavailableError.
func Open(config Config) (*Sandbox, error) {
	filter, err := buildFilter()
	if err != nil {
		return nil, &UnavailableError{Cause: err.Error(), Fix: "use an x86-64 or arm64 machine"}
	}
	asRoot := canChangeUser()
	s := &Sandbox{filter: filter, zygotes: zygotePool{asRoot: asRoot}}
	s.isolation = Isolation{AsRoot: asRoot, UserNamespace: true, Accounting: Sampling}
	for _, path := range config.Hide {
		hidden, err := resolve(path)
		if err != nil {
			return nil, fmt.Errorf("hide a folder from the sandbox: %w", err)
		}
		s.hidden = append(s.hidden, hidden)
	}
	if err := s.prepareHost(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	if err := s.findWhatWorks(); err != nil {
		return nil, errors.Join(explainFailure(err, readHostFacts()), s.Close())
	}
	return s, nil
}

// Isolation describes what is in force.
func (s *Sandbox) Isolation() Isolation { return s.isolation }

// WorkDir is a private host folder for files to mount or keep. It is removed when the Sandbox is closed or
// its process dies.
func (s *Sandbox) WorkDir() string { return s.workDir }

// Close waits for the runs in progress, and removes everything that the Sandbox made.
func (s *Sandbox) Close() error {
	s.open.Lock()
	defer s.open.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	s.templates.close()
	s.cleanups.Wait()
	s.zygotes.close()
	s.stock.empty()
	for _, folder := range s.claims {
		defer folder.Close()
	}
	if s.janitor == nil {
		return os.RemoveAll(s.workDir)
	}
	return s.janitor.finish()
}

func (s *Sandbox) prepareHost() error {
	parent, err := executableTempDir()
	if err != nil {
		return err
	}
	sweep(parent, os.RemoveAll)
	if s.workDir, err = os.MkdirTemp(parent, namePrefix); err != nil {
		return fmt.Errorf("create the sandbox's work folder: %w", err)
	}
	if err := s.claim(s.workDir); err != nil {
		return err
	}
	home, noCgroup := findCgroupHome(filepath.Base(s.workDir))
	started, err := startJanitor(leftovers{WorkDir: s.workDir, Cgroups: home})
	if err != nil {
		return fmt.Errorf("start the sandbox's janitor: %w", err)
	}
	s.janitor = started
	if noCgroup == nil {
		noCgroup = s.useCgroups(home)
	}
	if noCgroup != nil {
		s.isolation.NoCgroup = noCgroup.Error()
	}
	return nil
}

func (s *Sandbox) useCgroups(home *cgroupHome) error {
	if err := home.create(s.janitor.process.Process.Pid); err != nil {
		return err
	}
	for _, dir := range distinct(home.MemoryDir, home.CPUDir) {
		if err := s.claim(dir); err != nil {
			return err
		}
		sweep(filepath.Dir(dir), removeCgroup)
	}
	s.cgroups, s.stock.home, s.isolation.Accounting = home, home, home.Version
	return nil
}

func (s *Sandbox) claim(dir string) error {
	folder, err := claim(dir)
	if err != nil {
		return fmt.Errorf("lock %s: %w", dir, err)
	}
	s.claims = append(s.claims, folder)
	return nil
}

// executableTempDir avoids a noexec /tmp, because compiled programs are run from the work folder.
func executableTempDir() (string, error) {
	var system unix.Statfs_t
	if unix.Statfs(os.TempDir(), &system) == nil && system.Flags&unix.ST_NOEXEC == 0 {
		return filepath.Abs(os.TempDir())
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", &UnavailableError{Cause: "programs cannot be run from " + os.TempDir(), Fix: "set TMPDIR to a folder that is not mounted noexec"}
	}
	return cache, os.MkdirAll(cache, 0o700)
}

func (s *Sandbox) newMeter(command Command) (meter, error) {
	if s.cgroups == nil || !command.has(guardCgroup) {
		return newSampler(command.Limits), nil
	}
	made, err := s.stock.take(command.Limits.MemoryBytes)
	if err != nil {
		return nil, err
	}
	if err := made.openEntrances(); err != nil {
		s.stock.discard(made)
		return nil, err
	}
	return made, nil
}

// findWhatWorks gives up the two layers that a host may lack, each only if a run fails with it.
func (s *Sandbox) findWhatWorks() error {
	err := s.probe(guardCgroup)
	if err != nil && s.isolation.AsRoot {
		s.isolation.UserNamespace = false
		err = s.probe(guardCgroup)
	}
	if err != nil || s.cgroups == nil {
		return err
	}
	if err := s.probe(0); err != nil {
		s.cleanups.Wait()
		s.stock.empty()
		s.cgroups, s.isolation.Accounting, s.isolation.NoCgroup = nil, Sampling, err.Error()
	}
	return nil
}

// probe takes every step of a run, and expects the last one, exec, to find no such program.
func (s *Sandbox) probe(without guard) error {
	const size, missing = 64 << 20, "/no-such-program"
	_, err := s.Run(context.Background(), Command{
		Args:    []string{missing},
		Limits:  Limits{CPU: time.Minute, Wall: time.Minute, MemoryBytes: size, OutputBytes: size, ScratchBytes: size, Tasks: 1},
		without: without,
	})
	var failed *stepError
	if errors.As(err, &failed) && failed.purpose == "execute "+missing && failed.errno == unix.ENOENT {
		return nil
	}
	return cmp.Or(err, errors.New("a failed step went unreported"))
}
