package icpc

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.yaml.in/yaml/v3"

	"judge/internal/job"
)

// Export is a problem to write as a package.
type Export struct {
	ID, Title string
	Manifest  job.Manifest
	Statement job.Statement
	Open      func(job.Hash) (io.ReadCloser, error)
	Modified  time.Time
}

// writer keeps its first error, and does nothing after it.
type writer struct {
	Export
	archive *zip.Writer
	legacy  bool
	extras  extras
	err     error
}

// Write makes a zip in the newest format, or in the legacy one if only that can say how the problem is judged.
func Write(to io.Writer, export Export) error {
	m := export.Manifest
	w := &writer{Export: export, archive: zip.NewWriter(to), legacy: m.Scoring != nil && m.Scoring.Legacy || m.Scoring == nil && len(m.Groups) == 0 && len(m.Checking.Checkers) > 1}
	w.extras.LanguageFactors = !m.Limits.Flat
	w.writeConfig()
	w.writeStatement()
	w.writePrograms()
	w.writeExamples()
	w.writeTests()
	writeYAML(w, extrasFile, w.extras)
	return errors.Join(w.err, w.archive.Close())
}

func (w *writer) add(name string, mode fs.FileMode, content io.Reader) {
	if w.err != nil {
		return
	}
	header := &zip.FileHeader{Name: w.ID + "/" + name, Method: zip.Deflate, Modified: w.Modified}
	header.SetMode(mode)
	var entry io.Writer
	if entry, w.err = w.archive.CreateHeader(header); w.err == nil {
		_, w.err = io.Copy(entry, content)
	}
}

func (w *writer) addText(name, text string) { w.add(name, 0o644, strings.NewReader(text)) }

func (w *writer) addStored(name string, hash job.Hash) {
	content, err := w.Open(hash)
	if w.err = cmp.Or(w.err, err); err != nil {
		return
	}
	defer content.Close()
	mode := fs.FileMode(0o644)
	if base := path.Base(name); base == "build" || base == "run" {
		mode = 0o755
	}
	w.add(name, mode, content)
}

func (w *writer) addAll(folder string, files []job.File) {
	for _, file := range files {
		w.addStored(folder+"/"+file.Path, file.Hash)
	}
}

func writeYAML[T any](w *writer, name string, value T) {
	text, err := yaml.Marshal(value)
	w.err = cmp.Or(w.err, err)
	w.addText(name, string(text))
}

// writtenConfig is problem.yaml, with only the keys of its format filled in.
type writtenConfig struct {
	Version    string    `yaml:"problem_format_version"`
	Type       oneOrMore `yaml:"type,omitempty"`
	Name       string    `yaml:"name"`
	UUID       string    `yaml:"uuid"`
	Author     string    `yaml:"author,omitempty"`
	Credits    string    `yaml:"credits,omitempty"`
	Source     string    `yaml:"source,omitempty"`
	License    string    `yaml:"license,omitempty"`
	Owner      string    `yaml:"rights_owner,omitempty"`
	Limits     limits    `yaml:"limits"`
	Validation string    `yaml:"validation,omitempty"`
}

func (w *writer) writeConfig() {
	m, credit := w.Manifest, w.Statement.Credit
	c := writtenConfig{
		Version: newestFormat, Name: w.Title, Source: credit.Source, License: credit.License, Owner: credit.Owner,
		UUID:   uuid.NewSHA1(uuid.NameSpaceOID, []byte(w.ID+w.Title)).String(),
		Limits: limits{Memory: m.Limits.MemoryMiB, Output: m.Limits.OutputMiB, ValidationTime: m.Checking.Seconds, ValidationMemory: m.Checking.MemoryMiB},
	}
	seconds := float64(m.Limits.CPUMillis) / 1000
	scored := m.Scoring == nil && len(m.Groups) > 0 || m.Scoring != nil && (m.Scoring.Max > 0 || !w.legacy)
	if scored {
		c.Type = append(c.Type, "scoring")
	}
	if !w.legacy {
		if c.Credits, c.Limits.TimeLimit = credit.Authors, seconds; m.Limits.CPUMillis%1000 != 0 {
			c.Limits.TimeResolution = 0.001
		}
		if m.Checking.Interactive {
			c.Type = append(c.Type, "interactive")
		}
		writeYAML(w, configFile, c)
		return
	}
	if c.Version, c.Author = legacyFormat, credit.Authors; len(m.Checking.Checkers) > 0 {
		if c.Validation = "custom"; scored && !m.Scoring.Counted {
			c.Validation += " score"
		}
		if m.Checking.Interactive {
			c.Validation += " interactive"
		}
	}
	writeYAML(w, configFile, c)
	w.addText(timeLimitFile, fmt.Sprintln(seconds))
}

// oneOrMore is written as a plain string if it is one.
type oneOrMore []string

func (o oneOrMore) MarshalYAML() (any, error) {
	if len(o) == 1 {
		return o[0], nil
	}
	return []string(o), nil
}

func (w *writer) writeStatement() {
	folder := "statement"
	if w.legacy {
		folder = "problem_statement"
	}
	for _, text := range w.Statement.Texts {
		// A PDF is among the files, under the name that it came with.
		if text.Format != job.PDF {
			w.addText(fmt.Sprintf("%s/problem.%s.%s", folder, text.Language, text.Format), text.Source)
		}
	}
	w.addAll(folder, w.Statement.Files)
	w.addAll("attachments", w.Statement.Attachments)
	w.addAll("data/"+sampleGroup, w.Statement.Dialogues)
}

// writeProgram gives a program of several files a folder of its name.
func (w *writer) writeProgram(folder, name string, program job.Program) string {
	if len(program.Files) > 1 || program.Language == job.ScriptLanguage {
		w.addAll(folder+"/"+name, program.Files)
		return name
	}
	name = stem(name) + path.Ext(program.Files[0].Path)
	w.addStored(folder+"/"+name, program.Files[0].Hash)
	return name
}

func (w *writer) writePrograms() {
	m := w.Manifest
	for _, checker := range m.Checking.Checkers {
		if w.legacy || len(m.Checking.Checkers) > 1 {
			w.writeProgram("output_validators", safeName(checker.Name), checker)
		} else {
			w.addAll("output_validator", checker.Files)
		}
	}
	for _, validator := range m.Validators {
		w.writeProgram("input_validators", safeName(validator.Name), validator.Program)
	}
	if m.Generator != nil {
		w.writeProgram("generators", "generator", m.Generator.Program)
		w.extras.GeneratorMaxSize = m.Generator.MaxSize
	}
}

func (w *writer) writeExamples() {
	examples := slices.Clone(w.Manifest.Examples)
	isReference := func(e job.Example) bool {
		return w.Manifest.Reference != nil && e.Expected.Right() && slices.Equal(e.Files, w.Manifest.Reference.Files)
	}
	if w.Manifest.Reference != nil && !slices.ContainsFunc(examples, isReference) {
		reference := job.Example{Program: *w.Manifest.Reference, Folder: job.AcceptedFolder}
		reference.Expected, _ = job.FolderExpectation(job.AcceptedFolder)
		examples = append(examples, reference)
	}
	configs, taken := map[string]writtenExample{}, map[string]bool{}
	for _, example := range examples {
		folder, name := safeName(example.Folder), safeName(example.Name)
		for taken[folder+"/"+stem(name)+path.Ext(example.Files[0].Path)] {
			name = stem(name) + "_" + path.Ext(name)
		}
		taken[folder+"/"+stem(name)+path.Ext(example.Files[0].Path)] = true
		written := folder + "/" + w.writeProgram("submissions/"+folder, name, example.Program)
		if isReference(example) {
			w.extras.Reference = written
		}
		if config, needed := configOf(example); needed {
			configs[written] = config
		}
	}
	if len(configs) > 0 {
		writeYAML(w, examplesFile, configs)
	}
}

var unsafeInName = regexp.MustCompile(`^[.-]|[^\pL\pN_.+=-]`)

// safeName is one that every file system takes, and that the format does not ignore.
func safeName(name string) string { return unsafeInName.ReplaceAllString(name, "_") }
