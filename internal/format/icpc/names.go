package icpc

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const maxWrittenNameLength = 100

var (
	// allowedPath has only names that the formats allow. A judge is to act as if any other file were absent.
	allowedPath = regexp.MustCompile(`^(?:\w[\w.-]{0,254}(?:/|$))+$`)
	// deliberatePath may also have letters of any script, + and =. A file manager or an editor adds none of
	// those to the name of a copy, so an author meant such a file.
	deliberatePath = regexp.MustCompile(`^[\pL\pN\pM_.+=/-]+$`)

	forbiddenInName = regexp.MustCompile(`[^\w.-]+`)
	accents         = regexp.MustCompile(`\p{Mn}`)
	notInShortName  = regexp.MustCompile(`[^a-z0-9]+`)
)

// dropForbiddenNames ignores the stray files, such as "1 copy.in", that could change a verdict or get the package
// refused. Pictures and attachments can do neither, and may have any name.
func (r *reader) dropForbiddenNames() error {
	listed := map[string]bool{}
	for _, test := range r.extras.Tests {
		listed["data/"+parentOf(test.Path)] = true
	}
	var dropped, kept []string
	isStray := func(name string) bool {
		if !hasTop(name, "data", "submissions", "include", "generators", "static_validator",
			"input_validators", "input_format_validators", "output_validator", "output_validators") || allowedPath.MatchString(name) {
			return false
		}
		// An export of an earlier version left the names of groups as they were.
		deliberate := deliberatePath.MatchString(name) || listed[path.Dir(name)] && allowedPath.MatchString(path.Base(name))
		halfATest := hasTop(name, "data") && path.Ext(name) == ".in" && !r.has(stem(name)+".ans") && !r.Manifest.Checking.Interactive
		if deliberate && (!halfATest || allowedPath.MatchString(path.Base(name))) {
			kept = append(kept, name)
			return false
		}
		dropped = append(dropped, name)
		return true
	}
	r.paths, r.broken = slices.DeleteFunc(r.paths, isStray), slices.DeleteFunc(r.broken, isStray)
	for _, name := range dropped {
		delete(r.files, name)
	}
	if len(dropped) > 0 {
		r.Warn("package.forbidden-names", "Names", some(dropped))
	}
	if len(kept) > 0 {
		r.Warn("package.foreign-names", "Names", some(kept))
	}
	return nil
}

// allowedName is the nearest name that the formats allow. It keeps the extension, except the one that marks a folder
// as a test's files.
func allowedName(name string) string {
	if name = plainName(name); path.Ext(name) == ".files" {
		return stem(name) + "_files"
	}
	return name
}

// validatorName is allowedName for a validator's name without its extension. It avoids those that programsIn takes
// for a note, or for a part of one program.
func validatorName(name string) string {
	if name = allowedName(name); slices.Contains([]string{"readme", "build", "run", "__main__"}, strings.ToLower(name)) {
		return name + "_validator"
	}
	return name
}

func plainName(name string) string {
	if allowedPath.MatchString(name) && !strings.Contains(name, "/") && len(name) <= maxWrittenNameLength && name != "__pycache__" {
		return name
	}
	plain := func(text string, limit int) string {
		text = forbiddenInName.ReplaceAllString(accents.ReplaceAllString(norm.NFD.String(text), ""), "_")
		return strings.Trim(text[:min(len(text), limit)], "_.-")
	}
	const maxExtension = 12
	base, extension := plain(stem(name), maxWrittenNameLength-maxExtension), plain(strings.ReplaceAll(path.Ext(name), "++", "pp"), maxExtension)
	if base == "" {
		base = "x"
	}
	return strings.TrimSuffix(base+"."+extension, ".")
}

// shortName is a package's own name, which may have only lower-case letters and digits.
func shortName(id string) string {
	if name := notInShortName.ReplaceAllString(strings.ToLower(id), ""); name != "" {
		return name
	}
	return "problem"
}

// place gives the path, in a folder, for a file or folder that should have the name.
func (w *writer) place(folder, name string) string {
	name = allowedName(name)
	return w.taken.Take(path.Join(folder, stem(name)), path.Ext(name))
}

// placeNested is place for a name that may have folders before it.
func (w *writer) placeNested(folder, name string) string {
	parts := strings.Split(name, "/")
	for _, part := range parts[:len(parts)-1] {
		folder = path.Join(folder, allowedName(part))
	}
	return w.place(folder, parts[len(parts)-1])
}
