//go:build linux && cgo

package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// expectVariable lets a script that has prepared a host insist that the preparation was used.
const expectVariable = "JUDGE_TEST_ACCOUNTING"

func TestAccountingIsAsExpected(t *testing.T) {
	isolation := shared.Isolation()
	t.Logf("%+v", isolation)
	if want := os.Getenv(expectVariable); want != "" && string(isolation.Accounting) != want {
		t.Errorf("accounting is by %s, not %s", isolation.Accounting, want)
	}
	if (isolation.Accounting == Sampling) != (isolation.NoCgroup != "") {
		t.Errorf("sampling, and only sampling, must come with its reason")
	}
}

func TestEachRunWeighsTheSameWhateverItsThreads(t *testing.T) {
	if os.Getenv(expectVariable) != string(CgroupV2) {
		t.Skip("needs a cgroup v2 with the cpu controller, as .ci/cgroup-v2 prepares")
	}
	run, err := shared.cgroups.makeMeter(64 << 20)
	if err != nil {
		t.Fatal(err)
	}
	defer run.release()
	if len(controlWords(run.cpuDir, "cpu.weight")) == 0 {
		t.Error("a run's cgroup has no weight of its own")
	}
}

// placeInFreshCgroup gives a second judge a delegated v2 cgroup of its own, beneath this one's home.
func placeInFreshCgroup(t *testing.T, process *exec.Cmd) {
	if shared.Isolation().Accounting != CgroupV2 {
		return
	}
	dir := filepath.Join(shared.cgroups.MemoryDir, "test")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	folder, err := os.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = errors.Join(folder.Close(), removeCgroup(dir)) })
	process.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(folder.Fd())}
}

// rerun runs some of this package's tests again, in a process with the given attributes.
func rerun(t *testing.T, attributes *syscall.SysProcAttr, pattern string, environment ...string) (string, error) {
	binary, err := os.ReadFile(selfExecutable)
	if err != nil {
		t.Fatal(err)
	}
	path := openFile(t, "", string(binary))
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
	process := exec.Command(path, "-test.v", "-test.run", pattern, "-test.skip", "AsOrdinaryUser")
	process.Dir, process.SysProcAttr = "/", attributes
	process.Env = append([]string{probeVariable + "=" + probePath, "JUDGE_SOAK=" + os.Getenv("JUDGE_SOAK")}, environment...)
	output, err := process.CombinedOutput()
	return string(output), err
}

func TestAsOrdinaryUser(t *testing.T) {
	if !shared.Isolation().AsRoot || os.Getenv(expectVariable) != "" {
		t.Skip("the caller has chosen the user")
	}
	const nobody = 65534
	output, err := rerun(t, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}, ".")
	if strings.Contains(output, "the sandbox cannot start") && os.Getenv("CI") != "true" {
		t.Skipf("needs user namespaces for ordinary users: %s", output)
	}
	if err != nil {
		t.Errorf("the sandbox fails for an ordinary user: %v\n%s", err, output)
	} else if !strings.Contains(output, "AsRoot:false") {
		t.Errorf("the sandbox did not run as an ordinary user:\n%s", output)
	}
}

// A user namespace has its own limit on further ones, which stands in for a host that forbids them.
const forbidVariable = "JUDGE_TEST_FORBID_USER_NAMESPACES"

func init() {
	if os.Getenv(forbidVariable) != "" {
		if err := os.WriteFile("/proc/sys/user/max_user_namespaces", []byte("0"), 0); err != nil {
			panic(err)
		}
	}
}

func TestHostWithoutUserNamespaces(t *testing.T) {
	if !shared.Isolation().AsRoot {
		t.Skip("only root can stand in for such a host")
	}
	withIDs := func(count int) *syscall.SysProcAttr {
		ids := []syscall.SysProcIDMap{{Size: count}}
		return &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER, UidMappings: ids, GidMappings: ids, GidMappingsEnableSetgroups: true}
	}
	output, err := rerun(t, withIDs(65536), "TestAccounting|TestFilesAreContained|TestNetworkIsContained", forbidVariable+"=1")
	if err != nil {
		t.Errorf("root must manage without user namespaces: %v\n%s", err, output)
	} else if !strings.Contains(output, "AsRoot:true UserNamespace:false") {
		t.Errorf("the sandbox did not run as root without a user namespace:\n%s", output)
	}
	output, err = rerun(t, withIDs(1), "TestAccounting", forbidVariable+"=1")
	switch {
	case err == nil:
		t.Errorf("the sandbox started for a user with no other ids:\n%s", output)
	case !strings.Contains(output, "the sandbox cannot start"):
		t.Errorf("the failure does not say that the sandbox cannot start: %v\n%s", err, output)
	case !strings.Contains(output, "Fix: "):
		t.Errorf("the failure offers no fix:\n%s", output)
	}
}

func TestFailureNamesItsFix(t *testing.T) {
	for fix, host := range map[string]hostFacts{
		"Linux 5.14":                  {kernelMajor: 5, kernelMinor: 10, root: true},
		"--cap-add SYS_ADMIN":         {container: true, root: true},
		"AppArmor profile":            {kernelMajor: 6, apparmorRestricts: true},
		"unprivileged_userns_clone=1": {cloneForbidden: true},
		"user.max_user_namespaces":    {noUserNamespaces: true},
	} {
		var unavailable *UnavailableError
		if !errors.As(explainFailure(unix.EPERM, host), &unavailable) {
			t.Errorf("the failure on %+v is not an UnavailableError", host)
		} else if !strings.Contains(unavailable.Fix, fix) {
			t.Errorf("the fix for %+v is %q, which lacks %q", host, unavailable.Fix, fix)
		}
	}
}

func TestLocateCgroup(t *testing.T) {
	const memberships = "4:memory:/docker/abc/app\n2:cpu,cpuacct:/\n0::/user.slice/judge.scope\n"
	const mounts = `36 32 0:33 /docker/abc /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory
34 32 0:31 / /sys/fs/cgroup/cpu,cpuacct rw shared:9 - cgroup cgroup rw,cpu,cpuacct
42 32 0:39 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw
`
	for controller, want := range map[string]string{
		"memory": "/sys/fs/cgroup/memory/app", "cpuacct": "/sys/fs/cgroup/cpu,cpuacct",
		"": "/sys/fs/cgroup/unified/user.slice/judge.scope", "pids": "",
	} {
		if got := locateCgroup(memberships, mounts, controller); got != want {
			t.Errorf("%q is at %q, not %q", controller, got, want)
		}
	}
}
