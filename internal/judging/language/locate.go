package language

import (
	"context"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const resolveTimeout = 30 * time.Second

// commonPlaces are searched after PATH, which a service or sudo often leaves short.
var commonPlaces = []string{
	"/usr/local/bin", "/usr/bin", "$CONDA_PREFIX/bin", "~/miniconda3/bin", "~/anaconda3/bin", "~/miniforge3/bin",
	"/opt/conda/bin", "~/.asdf/shims", "~/.local/share/mise/shims", "/home/linuxbrew/.linuxbrew/bin",
}

// systemPaths are the shell, libraries and headers that every toolchain builds on.
var systemPaths = []string{
	"/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/include",
	"/etc/alternatives", "/etc/ld.so.cache",
}

// standardParts are the folders of an installation that hold its toolchain.
var standardParts = []string{"bin", "lib", "lib64", "libexec", "include"}

// candidates lists the files that could be the tool, best first. It runs nothing.
func (t tool) candidates() []string {
	folders := filepath.SplitList(os.Getenv("PATH"))
	for _, place := range slices.Concat(t.Places, commonPlaces) {
		matches, _ := filepath.Glob(expandPlace(place))
		slices.Reverse(matches) // Later names are usually newer versions.
		folders = append(folders, matches...)
	}
	var found []string
	for _, program := range t.Programs {
		paths := []string{expandPlace(program)}
		if !filepath.IsAbs(paths[0]) {
			paths = nil
			for _, folder := range folders {
				paths = append(paths, filepath.Join(folder, program))
			}
		}
		for _, path := range paths {
			info, err := os.Stat(path)
			if err == nil && filepath.IsAbs(path) && info.Mode().IsRegular() && info.Mode()&0o111 != 0 && !slices.Contains(found, path) {
				found = append(found, path)
			}
		}
	}
	return found
}

// expandPlace gives "" for a place that names an unset variable.
func expandPlace(place string) string {
	if rest, ok := strings.CutPrefix(place, "~/"); ok {
		place = "$HOME/" + rest
	}
	unset := false
	place = os.Expand(place, func(name string) string {
		unset = unset || os.Getenv(name) == ""
		return os.Getenv(name)
	})
	if unset {
		return ""
	}
	return place
}

// installations yields each distinct real program behind the candidates' links and shims.
func (t tool) installations(ctx context.Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		for _, candidate := range t.candidates() {
			path, err := t.resolve(ctx, candidate)
			if err != nil || seen[path] {
				continue
			}
			seen[path] = true
			if !yield(path) {
				return
			}
		}
	}
}

// resolve gives the real program behind a link or a version manager's shim. It may run that shim outside the sandbox,
// which is safe because the operator installed it and no user's text is involved.
func (t tool) resolve(ctx context.Context, found string) (string, error) {
	if t.Real == "" {
		return filepath.EvalSymlinks(found)
	}
	ctx, cancel := context.WithTimeout(ctx, resolveTimeout)
	defer cancel()
	ask := exec.CommandContext(ctx, "/bin/sh", "-c", t.Real)
	// Version managers choose by the current folder; the judge's should not matter.
	ask.Dir, ask.Env, ask.WaitDelay = "/", append(os.Environ(), "FOUND="+found), time.Second
	answer, err := ask.Output()
	if err != nil {
		return "", err
	}
	path := strings.TrimSpace(string(answer))
	if !filepath.IsAbs(path) {
		return "", os.ErrNotExist
	}
	return filepath.EvalSymlinks(path)
}

func homeOf(program string) string { return filepath.Dir(filepath.Dir(program)) }

// hostPaths lists what the sandbox must show for the tool at program to work: parts of its installation,
// never the whole of it, since that may be a home folder.
func (t tool) hostPaths(program string) []string {
	patterns := slices.Concat([]string{program}, t.Expose)
	if home := homeOf(program); isInstallation(home) {
		for _, part := range slices.Concat(standardParts, t.Parts) {
			patterns = append(patterns, filepath.Join(home, part))
		}
	}
	if folder := filepath.Dir(program); isInstallation(folder) {
		for _, part := range t.Beside {
			patterns = append(patterns, filepath.Join(folder, part))
		}
	}
	patterns = append(patterns, sharedLibraries(program)...)

	var paths []string
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(pattern)
		paths = append(paths, matches...)
	}
	return withLinkTargets(paths)
}

// isInstallation is false for a home folder, whose bin and lib hold a person's own files beside the tool.
func isInstallation(dir string) bool {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	isHome := func(path string) bool { return path == home || path == "/root" || filepath.Dir(path) == "/home" }
	return !isHome(dir) && !isHome(strings.TrimSuffix(dir, "/.local"))
}

// sharedLibraries covers package managers that link a tool against libraries outside its own folder.
func sharedLibraries(program string) []string {
	if strings.HasPrefix(program, "/nix/store/") {
		return []string{"/nix/store"}
	}
	if brew, _, ok := strings.Cut(program, "/Cellar/"); ok {
		return []string{brew + "/Cellar", brew + "/opt", brew + "/lib"}
	}
	for dir := homeOf(program); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "conda-meta")); err == nil {
			return []string{filepath.Join(dir, "lib")}
		}
	}
	return nil
}

// withLinkTargets drops what does not exist, and adds where each link leads.
func withLinkTargets(paths []string) []string {
	var all []string
	for _, path := range paths {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			all = append(all, path, target)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}
