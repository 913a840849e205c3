//go:build linux && cgo

package sandbox

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

const (
	// hostRoot is where the host's tree hangs while the new root is being filled.
	hostRoot = "/host"
	// inputPath is where an input file is mounted, so that it is opened through a read-only mount.
	inputPath       = "/dev/input-file"
	maxScratchFiles = 4096
	spareFD         = 22
)

// rootBuilder adds to a plan the steps by which init builds the program's file system.
type rootBuilder struct {
	*plan
	command Command
	box     *Sandbox
	made    map[string]bool
	// bound lists the host folders that appear under their own names.
	bound []string
}

// preludeGuards are those that a prelude, or the zygote that follows it, puts in place.
const preludeGuards = guardNetwork | guardPIDs | guardIPC

// newPrelude is the steps that are the same for every run, and that an init takes before its run is known.
func newPrelude(without guard) *plan {
	p := &plan{data: make([]byte, planHeaderSize)}
	p.beginRoot(without)
	return p
}

func (p *plan) beginRoot(without guard) {
	p.namespaces = unix.CLONE_NEWNS
	b := rootBuilder{plan: p, command: Command{without: without}, made: map[string]bool{"/": true}}
	if b.command.has(guardPIDs) {
		p.namespaces |= unix.CLONE_NEWPID
	}
	if b.command.has(guardIPC) {
		p.namespaces |= unix.CLONE_NEWIPC
	}
	b.enterEmptyRoot()
	b.addDevices()
	b.addProc()
}

// buildRoot finishes what beginRoot began.
func (p *plan) buildRoot(command Command, box *Sandbox) error {
	b := rootBuilder{plan: p, command: command, box: box, made: map[string]bool{"/": true, "/dev": true, "/proc": true}}
	mounts := slices.Clone(command.Mounts)
	if command.Stdin.Path != "" {
		mounts = append(mounts, Mount{Path: command.Stdin.Path, At: inputPath})
	}
	// Scratch comes first, so that a toolchain kept under the host's /tmp is not covered by it.
	b.addScratch()
	// A folder comes before what it holds.
	slices.SortStableFunc(mounts, func(x, y Mount) int { return strings.Compare(x.target(), y.target()) })
	for _, mount := range mounts {
		if err := b.expose(mount); err != nil {
			return fmt.Errorf("expose %s: %w", mount.Path, err)
		}
	}
	for _, mount := range mounts {
		if err := b.linkIntoScratch(mount); err != nil {
			return fmt.Errorf("link the files of %s: %w", mount.Path, err)
		}
	}
	b.seal()
	return nil
}

func (b *rootBuilder) linkIntoScratch(mount Mount) error {
	if !mount.Linked {
		return nil
	}
	entries, err := os.ReadDir(mount.Path)
	for _, entry := range entries {
		if path := filepath.Join(Scratch, entry.Name()); !b.made[path] && !slices.Contains(b.command.Collect, entry.Name()) {
			b.link(path, filepath.Join(mount.target(), entry.Name()))
		}
	}
	return err
}

func (m Mount) target() string {
	if m.At != "" {
		return filepath.Clean(m.At)
	}
	return filepath.Clean(m.Path)
}

func (b *rootBuilder) mount(purpose, source, target, kind string, flags int, options string) {
	b.call(purpose, unix.SYS_MOUNT, b.text(source), b.text(target), b.text(kind), number(flags), b.text(options))
}

func (b *rootBuilder) makeDir(path string) {
	if b.made[path] {
		return
	}
	b.makeDir(filepath.Dir(path))
	b.made[path] = true
	b.call("create "+path, unix.SYS_MKDIRAT, currentDir, b.text(path), number(0o755))
}

func (b *rootBuilder) link(path, target string) {
	b.makeDir(filepath.Dir(path))
	b.call("link "+path, unix.SYS_SYMLINKAT, b.text(target), currentDir, b.text(path))
}

func (b *rootBuilder) bind(source, target string, isDir bool) {
	if isDir {
		b.makeDir(target)
	} else {
		b.makeDir(filepath.Dir(target))
		b.call("create "+target, unix.SYS_MKNODAT, currentDir, b.text(target), number(unix.S_IFREG|0o444), zero)
	}
	b.mount("bind "+source, hostRoot+source, target, "", unix.MS_BIND|unix.MS_REC, "")
}

// enterEmptyRoot mounts the new root over /proc, the one folder that every host has and no mount needs.
func (b *rootBuilder) enterEmptyRoot() {
	b.call("start a session", unix.SYS_SETSID)
	b.call("set the umask", unix.SYS_UMASK, number(0o022))
	b.mount("make mounts private", "", "/", "", unix.MS_REC|unix.MS_PRIVATE, "")
	b.mount("mount the root", "root", "/proc", "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755,size=64k")
	b.call("create "+hostRoot, unix.SYS_MKDIRAT, currentDir, b.text("/proc"+hostRoot), number(0o755))
	b.call("pivot_root", unix.SYS_PIVOT_ROOT, b.text("/proc"), b.text("/proc"+hostRoot))
}

func (b *rootBuilder) expose(mount Mount) error {
	target := mount.target()
	if !filepath.IsAbs(target) {
		return fs.ErrInvalid
	}
	if mount.At == "" {
		if b.made[target] && target != Scratch || slices.ContainsFunc(b.bound, func(dir string) bool { return within(target, dir) }) {
			return nil
		}
		b.bound = append(b.bound, target)
	}
	found, err := b.box.hostPaths.lookUp(mount)
	if err != nil {
		return err
	}
	if found.link != "" {
		b.link(target, found.link)
		b.made[target] = true
		return nil
	}
	source := found.real
	b.bind(source, target, found.isDir)
	for _, hidden := range b.box.hidden {
		if within(hidden, source) && b.command.has(guardHide) {
			b.mount("hide "+hidden, "hidden", target+strings.TrimPrefix(hidden, source), "tmpfs", 0, "mode=0,size=4k")
		}
	}
	if within(target, Scratch) {
		b.makeReadOnly(target)
	}
	return nil
}

// within reports whether path is dir or lies beneath it.
func within(path, dir string) bool {
	rest, starts := strings.CutPrefix(path, strings.TrimSuffix(dir, "/"))
	return starts && (rest == "" || rest[0] == '/')
}

func (b *rootBuilder) addScratch() {
	options := "mode=1777"
	if b.command.has(guardScratchSize) {
		options += fmt.Sprintf(",size=%d,nr_inodes=%d", b.command.Limits.ScratchBytes, maxScratchFiles)
	}
	b.makeDir(Scratch)
	b.mount("mount the scratch folder", "scratch", Scratch, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, options)
}

func (b *rootBuilder) addDevices() {
	for _, device := range []string{"/dev/null", "/dev/zero", "/dev/urandom"} {
		b.bind(device, device, false)
	}
	b.link("/dev/random", "urandom")
	b.link("/dev/shm", Scratch)
	b.link("/dev/fd", "/proc/self/fd")
	for fd, name := range []string{"stdin", "stdout", "stderr"} {
		b.link("/dev/"+name, fmt.Sprint("/proc/self/fd/", fd))
	}
}

// addProc shows the program its own processes and nothing about the host.
func (b *rootBuilder) addProc() {
	b.makeDir("/proc")
	if b.command.has(guardPIDs) {
		b.mount("mount /proc", "proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "subset=pid,hidepid=ptraceable")
	} else {
		b.bind("/proc", "/proc", true)
	}
	// If the host runs out of memory, the kernel should kill a program rather than the judge.
	b.open("/proc/self/oom_score_adj", unix.O_WRONLY, spareFD)
	b.write("offer the run to the OOM killer", spareFD, "1000")
	b.call("close oom_score_adj", unix.SYS_CLOSE, number(spareFD))
}

func (b *rootBuilder) makeReadOnly(path string) {
	if b.command.has(guardReadOnly) {
		b.setAttributes(path, unix.AT_RECURSIVE, unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID})
	}
}

func (b *rootBuilder) setAttributes(path string, flags int, attributes unix.MountAttr) {
	raw := bytesOf(&attributes)
	b.call("set mount attributes of "+path, unix.SYS_MOUNT_SETATTR, currentDir, b.text(path), number(flags), b.bytes(raw), number(len(raw)))
}

// seal lets go of the host's tree and leaves only Scratch writable.
func (b *rootBuilder) seal() {
	if b.command.has(guardPrivateRoot) {
		b.call("detach the host's root", unix.SYS_UMOUNT2, b.text(hostRoot), number(unix.MNT_DETACH))
		b.call("remove "+hostRoot, unix.SYS_UNLINKAT, currentDir, b.text(hostRoot), number(unix.AT_REMOVEDIR))
	}
	b.makeReadOnly("/")
	b.setAttributes(Scratch, 0, unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY})
	b.call("enter "+Scratch, unix.SYS_CHDIR, b.text(Scratch))
	b.open(Scratch, unix.O_RDONLY|unix.O_DIRECTORY, scratchFD)
	ownProcesses := "/proc"
	if !b.command.has(guardPIDs) {
		ownProcesses = "/dev" // The meter must not take the host's processes for the run's.
	}
	b.open(ownProcesses, unix.O_RDONLY|unix.O_DIRECTORY, procFD)
}
