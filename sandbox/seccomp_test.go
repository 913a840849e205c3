//go:build linux && cgo

package sandbox

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/net/bpf"
)

func TestTheRangesAllowExactlyTheListedCalls(t *testing.T) {
	for _, machine := range []*arch.Info{arch.X86_64, arch.AARCH64} {
		filter, err := bpf.NewVM(slices.Insert(allowRanges(allowedRanges(machine.SyscallNames)), 0, bpf.Instruction(bpf.LoadAbsolute{Size: 4})))
		if err != nil {
			t.Fatal(err)
		}
		// The calls of x32 have this bit.
		for _, high := range []uint32{0, 1 << 30} {
			for low := range uint32(1024) {
				name, want := machine.SyscallNumbers[int(high|low)], absent
				if slices.Contains(strings.Fields(allowedCalls), name) {
					want = allow
				}
				if got, err := filter.Run(binary.BigEndian.AppendUint32(nil, high|low)); err != nil || uint32(got) != want.Val {
					t.Errorf("%s: call %d (%s) gets %#x, want %#x: %v", machine.Name, high|low, name, got, want.Val, err)
				}
			}
		}
	}
}
