package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/sys/unix"

	"judge/internal/app"
	"judge/internal/base/message"
)

// What the Debian package installs; see tools/debian.
const (
	packagedBinary = "/usr/bin/judge"
	serviceData    = "/var/lib/judge"
	serviceUser    = "judge"
)

// asServiceVariable marks a process that becomeService started.
const asServiceVariable = "JUDGE_AS_SERVICE"

func actsAsService() bool { return os.Getenv(asServiceVariable) != "" }

func isPackaged() bool {
	path, _ := os.Executable()
	return path == packagedBinary
}

// isPackagedService is true of the package's server, whether systemd or sudo started it.
func isPackagedService() bool {
	return isPackaged() && slices.Equal(os.Args[1:min(2, len(os.Args))], []string{"serve"}) && (actsAsService() || userName() == serviceUser)
}

func userName() string {
	id := strconv.Itoa(os.Geteuid())
	if account, err := user.LookupId(id); err == nil {
		return account.Username
	}
	return id
}

// checkOwner refuses a data folder that this user may not read and write, as after root has restored or copied it.
func checkOwner(folder string) error {
	for _, name := range []string{"", app.DatabaseName, app.DatabaseName + "-wal", app.DatabaseName + "-shm", app.FilesName} {
		path := filepath.Join(folder, name)
		if err := unix.Faccessat(unix.AT_FDCWD, path, unix.R_OK|unix.W_OK, unix.AT_EACCESS); errors.Is(err, unix.EACCES) {
			if _, err := os.Stat(folder); err != nil {
				return message.New("data.out-of-reach", "Name", userName(), "Path", folder)
			}
			return message.New("data.not-yours", "Name", userName(), "Path", folder, "Value", path)
		}
	}
	return nil
}

// afterRestoring says how to hand the service a folder that root has filled.
func afterRestoring(folder string) {
	if isPackaged() && os.Geteuid() == 0 {
		path, _ := filepath.Abs(folder)
		fmt.Fprintln(os.Stderr, message.New("service.restored-as-root", "Name", serviceUser, "Path", path, "Value", serviceSettings))
	}
}

// becomeService starts the command again with the service's user, settings and data folder, if root runs the package's
// binary and names no other data folder. Root's own files in that folder would break the service. It returns only if
// the command is to go on as it is. No other binary does this, so a developer's build never touches a real judge.
func becomeService(command *kong.Context) error {
	if !isPackaged() || actsAsService() {
		return nil
	}
	name := strings.Fields(command.Command())[0]
	folder, named, usesData := chosenData(command)
	if !usesData && name != "doctor" || name == "serve" && folder == "" {
		return nil
	}
	if os.Geteuid() != 0 {
		if usesData && folder == "" {
			fmt.Fprintln(os.Stderr, message.New("service.needs-sudo"))
		}
		return nil
	}
	text, err := os.ReadFile(serviceSettings)
	if err != nil && !os.IsNotExist(err) {
		return fileRefusal("command.cannot-read", serviceSettings, err)
	}
	settings := parseSettings(string(text))
	// The service starts in the root folder.
	settings["JUDGE_DATA"] = filepath.Join("/", cmp.Or(settings["JUDGE_DATA"], serviceData))
	if folder != "" && !sameFolder(folder, settings["JUDGE_DATA"]) {
		if !named {
			path, _ := filepath.Abs(folder)
			fmt.Fprintln(os.Stderr, message.New("service.other-folder", "Path", path, "Value", settings["JUDGE_DATA"]))
		}
		return nil
	}
	uid, gid, err := ownerOf(settings["JUDGE_DATA"])
	if err != nil {
		return err
	}
	if !named {
		fmt.Fprintln(os.Stderr, message.New("service.acting", "Path", settings["JUDGE_DATA"]))
	}
	// An operator's command may read and write the files that it names, as root may. What it creates is the service's.
	capability := "+dac_override"
	if name == "serve" || name == "doctor" {
		capability = "+net_bind_service"
	}
	line := slices.Concat([]string{"/usr/bin/setpriv", "--reuid", uid, "--regid", gid, "--clear-groups",
		"--inh-caps", capability, "--ambient-caps", capability, packagedBinary}, os.Args[1:])
	return fmt.Errorf("start %s: %w", line[0], syscall.Exec(line[0], line, serviceEnvironment(os.Environ(), settings)))
}

// chosenData is the data folder that was named, or the default one if it exists. Otherwise it is empty.
func chosenData(command *kong.Context) (folder string, named, usesData bool) {
	flags := command.Flags()
	at := slices.IndexFunc(flags, func(f *kong.Flag) bool { return f.Name == "data" })
	if at < 0 {
		return "", false, false
	}
	folder = flags[at].Target.String()
	named = os.Getenv("JUDGE_DATA") != "" || slices.ContainsFunc(command.Path, func(p *kong.Path) bool { return p.Flag == flags[at] })
	if _, err := os.Stat(filepath.Join(folder, app.DatabaseName)); !named && err != nil {
		return "", false, true
	}
	return folder, named, true
}

// sameFolder also works for a folder that does not exist yet.
func sameFolder(path, absolute string) bool {
	one, errOne := os.Stat(path)
	other, errOther := os.Stat(absolute)
	path, _ = filepath.Abs(path)
	return path == absolute || errOne == nil && errOther == nil && os.SameFile(one, other)
}

// ownerOf follows the folder, since the operator may have given the service another user.
func ownerOf(folder string) (uid, gid string, err error) {
	var status syscall.Stat_t
	if syscall.Stat(folder, &status) == nil {
		return strconv.Itoa(int(status.Uid)), strconv.Itoa(int(status.Gid)), nil
	}
	account, err := user.Lookup(serviceUser)
	if err != nil {
		return "", "", fmt.Errorf("find the service's user: %w", err)
	}
	return account.Uid, account.Gid, nil
}

// parseSettings reads the lines of NAME=VALUE in a systemd environment file. A value may be in quotes.
func parseSettings(text string) map[string]string {
	settings := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, found := strings.Cut(line, "=")
		if name, value = strings.TrimSpace(name), strings.TrimSpace(value); !found || name == "" || strings.ContainsAny(name, "#; \t") {
			continue
		}
		if last := len(value) - 1; last > 0 && value[0] == value[last] && strings.ContainsAny(value[:1], `"'`) {
			value = value[1:last]
		}
		settings[name] = value
	}
	return settings
}

// serviceEnvironment gives the service's toolchains and folders in place of root's. The operator's own JUDGE_ variables
// stand for flags, so they win over the settings.
func serviceEnvironment(own []string, settings map[string]string) (environment []string) {
	values := map[string]string{
		"PATH": "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/nonexistent", "XDG_CACHE_HOME": "/var/cache/judge",
		"TMPDIR": "/tmp", asServiceVariable: "1",
	}
	maps.Copy(values, settings)
	for _, variable := range own {
		name, value, _ := strings.Cut(variable, "=")
		if _, set := values[name]; !set || strings.HasPrefix(name, "JUDGE_") && value != "" {
			values[name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		environment = append(environment, name+"="+values[name])
	}
	return environment
}
