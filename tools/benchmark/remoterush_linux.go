package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func init() { parts = append(parts, part{"remote-rush", (*bench).remoteRush}) }

const rushWorkers = 2

// remoteRush runs the rush on a server that judges nothing itself. Each worker has a network namespace, with a veth link
// to one more, the hub. A relay in the hub adds the delay, and passes connections on to NATS on the host's loopback:
//
//	worker ── veth ── hub's relay ── loopback ── server
//
// The host's own network gets no interface, address or route.
func (b *bench) remoteRush(ctx context.Context) error {
	if os.Geteuid() != 0 {
		const reason = "it makes network namespaces, so it must be run as root"
		if len(b.Parts) > 0 {
			return errors.New(reason)
		}
		fmt.Println("\nremote-rush is left out:", reason)
		return nil
	}
	s, err := b.newServer(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	var used []string
	for student := range b.Students {
		source, _ := rushProgram(student)
		used = append(used, source.Language)
	}
	languages, err := b.onlyLanguages(s, used...)
	if err != nil {
		return err
	}
	address, err := s.startForWorkers(languages...)
	if err != nil {
		return err
	}
	hub, err := newNamespace()
	if err != nil {
		return err
	}
	defer hub.close()
	jobs := max(1, runtime.NumCPU()/rushWorkers)
	for number := range rushWorkers {
		own, err := newNamespace()
		if err != nil {
			return err
		}
		defer own.close()
		listener, err := hub.link(ctx, own, number)
		if err != nil {
			return err
		}
		defer listener.Close()
		go relay(listener, address, b.LinkDelay)
		w, err := b.newWorker(s, listener.Addr().String(), append(languages, "--jobs", strconv.Itoa(jobs))...)
		if err != nil {
			return err
		}
		defer w.stop()
		if err := own.do(w.Start); err != nil {
			return err
		}
		if err := w.awaitJoining(ctx); err != nil {
			return err
		}
	}
	if !b.Busy {
		if err := settle(ctx); err != nil {
			return err
		}
	}
	log, err := b.rushOn(ctx, s, fmt.Sprintf("%d workers with --jobs %d, %v away", rushWorkers, jobs, b.LinkDelay))
	b.printRushes(log)
	return err
}

// namespace is a network namespace with no name, which one thread of this process is in. The kernel removes it and its
// links once that thread and whatever it started have ended, so not even a killed benchmark leaves one behind.
type namespace struct {
	thread int
	calls  chan func()
}

func newNamespace() (*namespace, error) {
	n, made := &namespace{calls: make(chan func())}, make(chan error)
	go func() {
		// The thread is never unlocked, so it ends with this goroutine and runs no other.
		runtime.LockOSThread()
		n.thread = unix.Gettid()
		err := unix.Unshare(unix.CLONE_NEWNET)
		if made <- err; err == nil {
			for call := range n.calls {
				call()
			}
		}
	}()
	if err := <-made; err != nil {
		return nil, fmt.Errorf("make a network namespace: %w", err)
	}
	return n, nil
}

// do calls work on the namespace's thread. The sockets that it opens and the processes that it starts are in the namespace.
func (n *namespace) do(work func() error) error {
	done := make(chan error)
	n.calls <- func() { done <- work() }
	return <-done
}

func (n *namespace) close() { close(n.calls) }

// configure runs commands of ip(8) in the namespace.
func (n *namespace) configure(ctx context.Context, commands ...string) error {
	ip := exec.CommandContext(ctx, "ip", "-batch", "-")
	ip.Stdin = strings.NewReader(strings.Join(commands, "\n") + "\n")
	return n.do(func() error {
		_, err := output(ip)
		return err
	})
}

// link joins another namespace to this one, and listens at this end. Each link needs its own number.
func (n *namespace) link(ctx context.Context, other *namespace, number int) (listener net.Listener, err error) {
	device, subnet := fmt.Sprint("worker", number), fmt.Sprintf("10.0.%d.", number)
	err = n.configure(ctx,
		fmt.Sprintf("link add name %s type veth peer name hub netns %d", device, other.thread),
		"address add "+subnet+"1/30 dev "+device, "link set dev "+device+" up")
	if err == nil {
		err = other.configure(ctx, "address add "+subnet+"2/30 dev hub", "link set dev hub up")
	}
	if err != nil {
		return nil, err
	}
	err = n.do(func() (err error) {
		listener, err = net.Listen("tcp", subnet+"1:0")
		return err
	})
	return listener, err
}
