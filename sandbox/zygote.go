//go:build linux && cgo

package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// Programs run by root take user ids from a range that distributions and systemd leave unused.
const (
	firstUID = 60600
	uidCount = 500
)

const selfExecutable = "/proc/self/exe"

// zygote is a process that starts runs, one at a time.
type zygote struct {
	process  *exec.Cmd
	requests *net.UnixConn
	uid      int
	pool     *zygotePool
	prelude  *plan
	// template is nil unless the zygote's programs are forked from one.
	template *templateProcess
}

// socketPair returns our end of a new message socket, and the end to hand over.
func socketPair() (*net.UnixConn, *os.File, error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	ours, theirs := os.NewFile(uintptr(fds[0]), "sandbox"), os.NewFile(uintptr(fds[1]), "sandbox")
	defer ours.Close()
	connection, err := net.FileConn(ours)
	if err != nil {
		theirs.Close()
		return nil, nil, err
	}
	return connection.(*net.UnixConn), theirs, nil
}

// start makes a zygote. If there is the plan of a template, the zygote starts that first, so that they share the
// namespaces in which the template is privileged.
func (p *zygotePool) start(without guard, template *plan) (z *zygote, err error) {
	uid := p.takeUID()
	defer func() {
		if err != nil {
			p.putUID(uid)
		}
	}()
	requests, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()

	attributes := &syscall.SysProcAttr{Setsid: true, Cloneflags: unix.CLONE_NEWUTS}
	if without&guardNetwork == 0 {
		attributes.Cloneflags |= unix.CLONE_NEWNET
	}
	if uid == 0 {
		attributes.Cloneflags |= unix.CLONE_NEWUSER
		attributes.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		attributes.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	process := &exec.Cmd{
		Path: selfExecutable, Args: []string{"judge-zygote"}, Env: []string{zygoteVariable + "=1"},
		Dir: "/", ExtraFiles: []*os.File{theirs}, SysProcAttr: attributes,
	}
	if err := process.Start(); err != nil {
		requests.Close()
		return nil, fmt.Errorf("create namespaces: %w", err)
	}
	z = &zygote{process: process, requests: requests, uid: uid, pool: p, prelude: newPrelude(without)}
	if template != nil {
		err = template.sendTo(requests)
	}
	if err = errors.Join(err, z.prelude.sendTo(requests)); err != nil {
		requests.Close()
		return nil, errors.Join(err, process.Process.Kill(), process.Wait())
	}
	return z, nil
}

func (p *plan) sendTo(receiver *net.UnixConn) error {
	encoded, err := p.encode()
	if err != nil {
		return err
	}
	fds := make([]int, len(p.files))
	for i, file := range p.files {
		fds[i] = int(file.Fd())
	}
	var rights []byte
	if len(fds) > 0 {
		rights = unix.UnixRights(fds...)
	}
	_, _, err = receiver.WriteMsgUnix(encoded, rights, nil)
	return err
}

// alive is false for a zygote that something has killed while it was idle.
func (z *zygote) alive() bool {
	var info unix.Siginfo
	err := unix.Waitid(unix.P_PID, z.process.Process.Pid, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil)
	return err == nil && info.Signo == 0
}

func (z *zygote) stop() {
	if z.requests.Close(); z.template != nil {
		z.template.close()
	}
	_ = z.process.Wait() // Its status says nothing: runs report for themselves.
	z.pool.putUID(z.uid)
}

// zygotePool keeps idle zygotes, and grows to the number of runs that go on at once.
type zygotePool struct {
	asRoot bool
	mutex  sync.Mutex
	idle   []*zygote
	// uids counts the zygotes that have each user id. It has a mutex of its own, since stopping a zygote takes it.
	uids      [uidCount]int
	uidsMutex sync.Mutex
}

func (p *zygotePool) take() (*zygote, error) {
	p.mutex.Lock()
	for len(p.idle) > 0 {
		last := len(p.idle) - 1
		z := p.idle[last]
		p.idle = p.idle[:last]
		if z.alive() {
			p.mutex.Unlock()
			return z, nil
		}
		z.stop()
	}
	p.mutex.Unlock()
	return p.start(0, nil)
}

// takeUID gives a user id that no other zygote has, while there is one, or 0 for the judge's own user. It searches from a
// place that depends on the process id, so that two judges on one host seldom share a user's quotas.
func (p *zygotePool) takeUID() int {
	if !p.asRoot {
		return 0
	}
	p.uidsMutex.Lock()
	defer p.uidsMutex.Unlock()
	index := os.Getpid() * 16 % uidCount
	for fewest := slices.Min(p.uids[:]); p.uids[index] > fewest; {
		index = (index + 1) % uidCount
	}
	p.uids[index]++
	return firstUID + index
}

func (p *zygotePool) putUID(uid int) {
	if p.asRoot {
		p.uidsMutex.Lock()
		defer p.uidsMutex.Unlock()
		p.uids[uid-firstUID]--
	}
}

func (p *zygotePool) put(z *zygote) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, z)
}

func (p *zygotePool) close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, z := range p.idle {
		z.stop()
	}
	p.idle = nil
}
