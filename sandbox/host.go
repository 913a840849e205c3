//go:build linux && cgo

package sandbox

import (
	"bytes"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// canChangeUser is false for an ordinary user, and for the root of a container that has no ids to spare.
func canChangeUser() bool {
	if os.Geteuid() != 0 {
		return false
	}
	mapping, err := os.ReadFile("/proc/self/uid_map")
	if err != nil {
		return true // The kernel has no user namespaces, so this root is the real one.
	}
	for line := range bytes.Lines(mapping) {
		if f := bytes.Fields(line); len(f) == 3 && integer(f[0]) <= firstUID && integer(f[0])+integer(f[2]) >= firstUID+uidCount {
			return true
		}
	}
	return false
}

// hostFacts are the settings that most often keep the sandbox from starting.
type hostFacts struct {
	kernelMajor, kernelMinor int
	root, container          bool
	// apparmorRestricts is Ubuntu's setting, cloneForbidden is Debian's, and noUserNamespaces is anyone's.
	apparmorRestricts, cloneForbidden, noUserNamespaces bool
}

func readHostFacts() hostFacts {
	setting := func(name string) string {
		value, _ := os.ReadFile("/proc/sys/" + name)
		return strings.TrimSpace(string(value))
	}
	exists := func(path string) bool { return unix.Access(path, unix.F_OK) == nil }
	facts := hostFacts{
		root:              os.Geteuid() == 0,
		container:         exists("/.dockerenv") || exists("/run/.containerenv") || os.Getenv("container") != "" || os.Getenv("KUBERNETES_SERVICE_HOST") != "",
		apparmorRestricts: setting("kernel/apparmor_restrict_unprivileged_userns") == "1",
		cloneForbidden:    setting("kernel/unprivileged_userns_clone") == "0",
		noUserNamespaces:  setting("user/max_user_namespaces") == "0",
	}
	_, _ = fmt.Sscanf(setting("kernel/osrelease"), "%d.%d", &facts.kernelMajor, &facts.kernelMinor)
	return facts
}

func explainFailure(failure error, host hostFacts) error {
	const orRoot = "start the judge as root (programs still run unprivileged), or "
	because := func(cause, fix string) error {
		return &UnavailableError{Cause: fmt.Sprintf("%s (%v)", cause, failure), Fix: fix}
	}
	switch {
	case host.kernelMajor > 0 && (host.kernelMajor < 5 || host.kernelMajor == 5 && host.kernelMinor < 14):
		return because(fmt.Sprintf("Linux %d.%d is too old", host.kernelMajor, host.kernelMinor), "use Linux 5.14 or later")
	case host.container:
		return because("this container may not create namespaces and mounts",
			"run the judge on the host, or start the container as root with `--cap-add SYS_ADMIN "+
				"--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`")
	case host.root && !host.noUserNamespaces:
		return because("root may not create namespaces and mounts here",
			"give the judge CAP_SYS_ADMIN, and lift any service setting that forbids namespaces, such as RestrictNamespaces=")
	case host.apparmorRestricts:
		return because("AppArmor keeps ordinary users from using user namespaces",
			orRoot+"give the binary an AppArmor profile with the `userns,` rule (docs/sandbox.md), or run "+
				"`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`")
	case host.cloneForbidden:
		return because("ordinary users may not create user namespaces", orRoot+"run `sudo sysctl kernel.unprivileged_userns_clone=1`")
	case host.noUserNamespaces:
		return because("user namespaces are turned off", orRoot+"run `sudo sysctl user.max_user_namespaces=15000`")
	default:
		return because("this user may not create namespaces and mounts", orRoot+"allow this user to create user namespaces")
	}
}
