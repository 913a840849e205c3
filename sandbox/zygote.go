//go:build linux && cgo

package sandbox

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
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

// startZygote starts one whose programs run as uid, or as the judge's own user if uid is 0. If there is the plan of a
// template, the zygote starts that first, so that they share the namespaces in which the template is privileged.
func startZygote(uid int, without guard, template *plan) (*zygote, error) {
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
	z := &zygote{process: process, requests: requests, uid: uid, prelude: newPrelude(without)}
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
}

// zygotePool keeps idle zygotes, and grows to the number of runs that go on at once.
type zygotePool struct {
	asRoot  bool
	mutex   sync.Mutex
	idle    []*zygote
	started int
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
	return startZygote(p.nextUID(), 0, nil)
}

// nextUID starts from the process id, so that two judges on one host seldom share a user's quotas.
func (p *zygotePool) nextUID() int {
	if !p.asRoot {
		return 0
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.started++
	return firstUID + (os.Getpid()*16+p.started)%uidCount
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
