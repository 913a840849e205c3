// Package icpc reads problem packages in the ICPC (Kattis) formats, legacy and 2025-09, into one model, and
// writes them again. It runs nothing.
package icpc

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/format/bundle"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// Format is a version of the package format, as problem.yaml names it.
type Format string

// The formats that are read and written.
const (
	Legacy Format = "legacy"
	Newest Format = "2025-09"
)

// Package is what the files say. What only a run can tell, such as a derived time limit, is still missing.
type Package struct {
	// Name is that of the folder in a zip that holds the package, if there is one.
	Name string
	// Format is the version that problem.yaml is written in. The drafts of the newest count as that.
	Format    Format
	Title     string
	Manifest  problem.Manifest
	Statement problem.Statement
	Warnings  []message.Message

	// TimeMultiplier and TimeResolution, in seconds, derive the time limit if the manifest's is 0.
	TimeMultiplier, TimeResolution float64
	// Timed are the paths of the wrong examples that bound a derived time limit, as the right ones do.
	Timed []string
	// Feedback is empty unless the package is this judge's own export.
	Feedback problem.Feedback
	// Reference is the path of the example that the package wants as its reference, if any.
	Reference string
	// Unbounded means that a checker gives scores that have no stated maximum.
	Unbounded bool
}

// Warn notes something that leaves the verdicts true.
func (p *Package) Warn(id string, namesAndValues ...any) {
	p.Warnings = append(p.Warnings, message.New(id, namesAndValues...))
}

// Options are what Read needs beside the files.
type Options struct {
	// Store keeps a file and gives its hash.
	Store func(io.Reader) (blob.Hash, error)
	// Languages tell which files are sources.
	Languages program.Languages
	// Progress, if set, hears of each test as it is stored.
	Progress func(done, total int)
}

type reader struct {
	Package
	Options
	ctx   context.Context
	files map[string]bundle.File
	paths []string
	// broken are the links that were not followed.
	broken []string
	// marked are the test files that start with a byte order mark, and notUTF8 those in some other encoding.
	marked, notUTF8 []string
	// encoding is for the files that are not Unicode, and assumed has the one that each of those was read in, by path.
	encoding textfile.Encoding
	assumed  map[string]textfile.Encoding
	stored   map[string]blob.Hash
	config   config
	extras   extras
	// parts is the set of extras.Parts, and validatorNames has each input validator's name in the package.
	parts          map[string]bool
	validatorNames map[string]string
	// extrasTop is judge.yaml as it was parsed, and exampleAt has each example's index by its path under submissions.
	extrasTop *yaml.Node
	exampleAt map[string]int
	// testPaths has each test's path under data, without its extension.
	testPaths []string

	// These add up the work that the package has caused, so that it can be bounded.
	yaml                                       yamlUsage
	constantBytes, programBytes, searchedBytes int
}

// Read refuses, with a message.Message, a package that is broken or that could not be graded truly.
func Read(ctx context.Context, tree bundle.Tree, options Options) (Package, error) {
	r := &reader{Options: options, ctx: ctx, stored: map[string]blob.Hash{}, parts: map[string]bool{}, validatorNames: map[string]string{}}
	r.encoding, r.assumed = tree.Encoding, map[string]textfile.Encoding{}
	r.Manifest.Kind, r.exampleAt = problem.CustomKind, map[string]int{}
	if err := r.open(tree); err != nil {
		return Package{}, err
	}
	for _, step := range []func() error{
		r.readConfig, r.readExtras, r.dropForbiddenNames, r.refuseUnsupported, r.checkLinks, r.readLab, r.readUnitTests,
		r.unlessUnitTested(r.readCheckers, r.readValidators, r.readTests, r.applyExtras, r.settleValidatorArgs),
		r.readExamples, r.readMistakes, r.unlessUnitTested(r.readGenerator, r.readFormat), r.readStatement,
	} {
		if err := cmp.Or(ctx.Err(), step()); err != nil {
			return Package{}, err
		}
	}
	r.warnOfEncodings()
	return r.Package, nil
}

func (r *reader) open(tree bundle.Tree) error {
	top, err := FindTop(tree)
	if err != nil {
		return err
	}
	if top != "." {
		r.Name = path.Base(top)
	}
	if r.files, r.broken, err = tree.Resolve(top); err != nil {
		return err
	}
	// A name that was read in the wrong encoding may be ignored for that very reason, so this comes first.
	r.Warnings = bundle.NameNotices(slices.Collect(maps.Values(r.files))...)
	maps.DeleteFunc(r.files, func(name string, _ bundle.File) bool { return isIgnored(name) })
	r.paths, r.broken = slices.Sorted(maps.Keys(r.files)), slices.DeleteFunc(r.broken, isIgnored)
	return nil
}

func (r *reader) checkLinks() error {
	for _, name := range r.broken {
		if name == configFile || hasTop(name, "data", "output_validator", "output_validators", includeFolder) ||
			r.extras.UnitTests != nil && hasTop(name, unitTestsFolder) {
			return message.New("package.needed-link", "Path", name)
		}
	}
	if len(r.broken) > 0 {
		r.Warn("package.links-skipped", "Names", some(r.broken))
	}
	return nil
}

func isIgnored(name string) bool {
	return name != timeLimitFile && slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return strings.HasPrefix(part, ".") || strings.HasPrefix(part, "-") || part == "__pycache__"
	})
}

func topOf(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

func hasTop(name string, folders ...string) bool { return slices.Contains(folders, topOf(name)) }

// comparePaths is the formats' order, in which a folder's name counts as a whole.
func comparePaths(a, b string) int {
	return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/"))
}

// some names the first few of a list.
func some(names []string) string {
	const few = 5
	text := line(strings.Join(names[:min(len(names), few)], ", "), 2*problem.MaxNoteLength)
	if len(names) > few {
		text += ", …"
	}
	return text
}

func (r *reader) has(name string) bool { return r.files[name].Open != nil }

// under lists, in order, the paths of the files beneath a folder, relative to it.
func (r *reader) under(folder string) (names []string) {
	at, _ := slices.BinarySearch(r.paths, folder+"/")
	for ; at < len(r.paths) && strings.HasPrefix(r.paths[at], folder+"/"); at++ {
		names = append(names, r.paths[at][len(folder)+1:])
	}
	return names
}

// entries lists a folder's own files and folders.
func (r *reader) entries(folder string) (names []string) {
	for _, name := range r.under(folder) {
		names = append(names, topOf(name))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *reader) read(name string, limit int64) ([]byte, error) {
	content, err := r.files[name].Read(limit)
	if err != nil {
		err = message.New("package.bad-file", "Path", name, "Cause", err)
	}
	return content, err
}

// head gives the start of a file as text, or nothing if it is absent, damaged or binary.
func (r *reader) head(name string, limit int64) string {
	if !r.has(name) {
		return ""
	}
	content, err := r.files[name].Open()
	if err != nil {
		return ""
	}
	defer content.Close()
	raw, _ := io.ReadAll(io.LimitReader(content, limit))
	if r.files[name].Size > limit {
		// The cut may have split a character, and a file in UTF-8 would then not be taken for Unicode.
		raw = withoutSplitRune(raw)
	}
	text, _ := r.decode(name, raw)
	return string(text.Content)
}

func withoutSplitRune(raw []byte) []byte {
	for end := len(raw); end >= max(0, len(raw)-utf8.UTFMax+1); end-- {
		if utf8.Valid(raw[:end]) {
			return raw[:end]
		}
	}
	return raw
}

// decode reads a file's text, and notes for the warning that it is not Unicode.
func (r *reader) decode(name string, raw []byte) (textfile.Text, error) {
	text, err := r.encoding.Decode(raw)
	if text.Assumed {
		r.assumed[name] = text.Encoding
	}
	return text, err
}

func (r *reader) warnOfEncodings() {
	if names := slices.Sorted(maps.Keys(r.assumed)); len(names) > 0 {
		r.Warn("package.assumed-encoding", "Encoding", string(r.assumed[names[0]]), "Names", some(names))
	}
	if len(r.notUTF8) > 0 {
		r.Warn("package.tests-not-utf8", "Names", some(r.notUTF8))
	}
}

// faultyReader tells a damaged package from a failure of the store.
type faultyReader struct {
	io.Reader
	ctx   context.Context
	fault error
}

func (f *faultyReader) Read(into []byte) (int, error) {
	n, err := f.Reader.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		f.fault = err
	}
	return n, cmp.Or(f.ctx.Err(), err)
}

// checkedHeadBytes is how much of a test file is checked for being UTF-8.
const checkedHeadBytes = 16 << 10

func hasByteOrderMark(head []byte) bool {
	return slices.ContainsFunc([]string{"\uFEFF", "\xFF\xFE", "\xFE\xFF"}, func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) })
}

// checkTestEncoding notes, for the warnings, a test file whose start is not plain UTF-8.
func (r *reader) checkTestEncoding(name string, head []byte) {
	if len(head) == checkedHeadBytes {
		head = withoutSplitRune(head)
	}
	switch {
	case hasByteOrderMark(head):
		r.marked = append(r.marked, name)
	case !utf8.Valid(head):
		r.notUTF8 = append(r.notUTF8, name)
	}
}

// store streams a file as it is, and once however many links lead to it.
func (r *reader) store(name string) (blob.Hash, error) {
	file := r.files[name]
	if hash, ok := r.stored[file.Path]; ok {
		return hash, nil
	}
	content, err := file.Open()
	if err != nil {
		return "", message.New("package.bad-file", "Path", name, "Cause", err)
	}
	defer content.Close()
	source := &faultyReader{Reader: content, ctx: r.ctx}
	buffered := bufio.NewReaderSize(source, checkedHeadBytes)
	if hasTop(name, "data") {
		head, _ := buffered.Peek(checkedHeadBytes)
		r.checkTestEncoding(name, head)
	}
	r.stored[file.Path], err = r.Store(buffered)
	if source.fault != nil {
		err = message.New("package.bad-file", "Path", name, "Cause", source.fault)
	}
	return r.stored[file.Path], err
}

func unsupported(feature, where string) error {
	return message.New("package.unsupported."+feature, "Path", where)
}

func (r *reader) refuseUnsupported() error {
	for _, kind := range []string{"multi-pass", "submit-answer"} {
		if r.config.is(kind) {
			return unsupported(kind, configFile)
		}
	}
	if len(r.under("static_validator")) > 0 {
		return unsupported("static-validator", "static_validator")
	}
	return nil
}
