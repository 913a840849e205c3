// Package language finds toolchains, proves them in the sandbox, and compiles sources with them.
// What differs between languages is data, in languages.yaml.
package language

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"judge/internal/base/textfile"
)

//go:embed languages.yaml
var builtIn []byte

const maxRecipeFileBytes = 1 << 20

// recipe is one row of the language table. docs/languages.md describes the keys.
type recipe struct {
	ID               string            `yaml:"id"`
	Name             string            `yaml:"name"`
	Disabled         bool              `yaml:"disabled"`
	Extensions       []string          `yaml:"extensions"`
	Headers          []string          `yaml:"headers"`
	HeaderOption     string            `yaml:"header_option"`
	TimeFactor       float64           `yaml:"time_factor"`
	Install          string            `yaml:"install"`
	Tools            []tool            `yaml:"tools"`
	Version          string            `yaml:"version"`
	Source           string            `yaml:"source"`
	Dialect          dialect           `yaml:"dialect"`
	Flags            string            `yaml:"flags"`
	Compile          string            `yaml:"compile"`
	CompileSeconds   int               `yaml:"compile_seconds"`
	CompileMemoryMiB int               `yaml:"compile_memory_mib"`
	Resident         string            `yaml:"resident"`
	Run              []string          `yaml:"run"`
	Variables        map[string]string `yaml:"variables"`
	Environment      map[string]string `yaml:"environment"`
	Cache            cacheRecipe       `yaml:"cache"`
	Exception        pattern           `yaml:"exception"`
	OutOfMemory      pattern           `yaml:"out_of_memory"`
	ThreadCrash      pattern           `yaml:"thread_crash"`
	OpensFile        pattern           `yaml:"opens_file"`
	WritesFile       pattern           `yaml:"writes_file"`
	LineComment      string            `yaml:"line_comment"`
	BlockComment     pattern           `yaml:"block_comment" json:",omitempty"`
	Advice           advice            `yaml:"advice"`
	SelfTest         string            `yaml:"self_test"`
	// Framework is set in a recipe that was made from a row of frameworks.yaml.
	Framework *framework `yaml:"-" json:",omitempty"`
	// These change nothing that is built for a verdict, so they are no part of a toolchain's fingerprint.
	Yields       bool         `yaml:"yields" json:"-"`
	FailureCodes []int        `yaml:"failure_codes" json:"-"`
	Trace        traceRecipe  `yaml:"trace" json:"-"`
	SecondBuild  secondRecipe `yaml:"second_build" json:"-"`
	Forks        bool         `yaml:"forks" json:"-"`
	Series       seriesRecipe `yaml:"series" json:"-"`
}

// tool says how to find one program and what it needs of the host.
type tool struct {
	Variable string   `yaml:"variable"`
	Programs []string `yaml:"programs"`
	Places   []string `yaml:"places"`
	Real     string   `yaml:"real"`
	Parts    []string `yaml:"parts"`
	Beside   []string `yaml:"beside" json:",omitempty"`
	Expose   []string `yaml:"expose"`
}

// cacheRecipe builds files once per toolchain, and says how to compile and run more quickly with them.
type cacheRecipe struct {
	First    bool     `yaml:"first"`
	Build    string   `yaml:"build"`
	Compile  string   `yaml:"compile"`
	Run      []string `yaml:"run"`
	Unusable pattern  `yaml:"unusable"`
}

// advice is what makes the judge's hints fit a language. Without a part, the hint is a general one.
type advice struct {
	// Main, Exit, Recursion and Flush are code: how a program starts, ends with 0, recurses deeper and flushes.
	Main      string `yaml:"main"`
	Exit      string `yaml:"exit"`
	Recursion string `yaml:"recursion"`
	Flush     string `yaml:"flush"`
	// MemorySafe means that a signal is no sign of a bad pointer or of a missing return.
	MemorySafe bool `yaml:"memory_safe"`
	// Faster is the id of a language that runs the same source more quickly.
	Faster string `yaml:"faster"`
}

// dialect picks the handling that data cannot express.
type dialect string

const (
	// javaDialect names the file after its public class, and is also a jvmDialect.
	javaDialect dialect = "java"
	// jvmDialect finds the main class among the compiled ones.
	jvmDialect dialect = "jvm"
	// pythonDialect overrides an encoding declaration.
	pythonDialect dialect = "python"
)

// pattern is a regular expression; an empty one matches nothing.
type pattern string

// compiledPatterns maps each pattern that has been used to its *regexp.Regexp. Patterns come only from the tables, so
// there are few.
var compiledPatterns sync.Map

// compiled panics for a pattern that fails its check.
func (p pattern) compiled() *regexp.Regexp {
	known, ok := compiledPatterns.Load(p)
	if !ok {
		known, _ = compiledPatterns.LoadOrStore(p, regexp.MustCompile(string(p)))
	}
	return known.(*regexp.Regexp)
}

func (p pattern) matches(text []byte) bool { return p != "" && p.compiled().Match(text) }

func (p pattern) check() error {
	_, err := regexp.Compile(string(p))
	return err
}

// capture is the first group of a match that is not empty, and where the match starts.
type capture struct {
	text   string
	offset int
}

func (p pattern) captures(text []byte) []capture {
	if p == "" {
		return nil
	}
	var found []capture
	for _, bounds := range p.compiled().FindAllSubmatchIndex(text, -1) {
		for i := 2; i < len(bounds); i += 2 {
			if bounds[i] < bounds[i+1] {
				found = append(found, capture{string(text[bounds[i]:bounds[i+1]]), bounds[0]})
				break
			}
		}
	}
	return found
}

// loadRecipes reads the built-in table and then the operator's file, if there is one.
func loadRecipes(path string) ([]recipe, error) {
	recipes, err := overlay(nil, builtIn)
	if err != nil || path == "" {
		return recipes, err
	}
	content, err := readRecipeFile(path)
	if err == nil {
		recipes, err = overlay(recipes, content)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return slices.DeleteFunc(recipes, func(r recipe) bool { return r.Disabled }), nil
}

func readRecipeFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, maxRecipeFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(raw) > maxRecipeFileBytes {
		return nil, errors.New("the file is larger than the limit of 1 MiB")
	}
	text, err := textfile.ForLocale(os.Getenv).Decode(raw)
	return text.Content, err
}

// overlay adds the rows in content. A row with a known id changes only the keys that it has.
//
// The content may have been written before there were the recipes that yield. So a complete row takes the place of such a
// one and inherits nothing, and new rows go before them, which gives those the first claim to an extension.
func overlay(recipes []recipe, content []byte) ([]recipe, error) {
	var rows []recipe
	strict := yaml.NewDecoder(bytes.NewReader(content))
	strict.KnownFields(true)
	if err := strict.Decode(&rows); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	var nodes []yaml.Node
	if err := yaml.Unmarshal(content, &nodes); err != nil {
		return nil, err
	}
	yielding := slices.DeleteFunc(slices.Clone(recipes), func(r recipe) bool { return !r.Yields })
	recipes = slices.DeleteFunc(recipes, func(r recipe) bool { return r.Yields })
	for i, row := range rows {
		hasID := func(r recipe) bool { return r.ID == row.ID }
		if row.complete() {
			yielding = slices.DeleteFunc(yielding, hasID)
		}
		var target *recipe
		if at := slices.IndexFunc(recipes, hasID); at >= 0 {
			target = &recipes[at]
		} else if at := slices.IndexFunc(yielding, hasID); at >= 0 {
			target = &yielding[at]
		} else {
			recipes = append(recipes, newRecipe())
			target = &recipes[len(recipes)-1]
		}
		if row.Compile != "" || row.Run != nil {
			// These commands would otherwise stand in for the operator's.
			target.Cache, target.SecondBuild = cacheRecipe{}, secondRecipe{}
			target.dropQuickStarts()
		}
		for name := range row.Variables {
			if strings.Contains(target.Compile, name) && !strings.Contains(target.Resident, name) {
				target.Resident = "" // It would compile without the operator's options.
			}
		}
		if err := nodes[i].Decode(target); err != nil {
			return nil, err
		}
		if err := target.check(); err != nil {
			return nil, fmt.Errorf("line %d: %w", nodes[i].Line, err)
		}
	}
	return append(recipes, yielding...), nil
}

// newRecipe has the values of the keys that a row leaves out.
func newRecipe() recipe { return recipe{TimeFactor: 1, CompileSeconds: 30, CompileMemoryMiB: 1024} }

// dropQuickStarts is for a recipe whose commands change, since these keys stand in for the commands that it had.
func (r *recipe) dropQuickStarts() { r.Resident, r.Forks, r.Series = "", false, seriesRecipe{} }

// complete reports whether a row is a language by itself.
func (r recipe) complete() bool {
	return r.Name != "" && len(r.Tools) > 0 && r.Source != "" && len(r.Run) > 0 && r.SelfTest != ""
}

var validID = regexp.MustCompile(`^[a-z][a-z0-9_+-]{0,31}$`)

func (r *recipe) check() error {
	for i, extension := range r.Extensions {
		r.Extensions[i] = "." + strings.ToLower(strings.TrimPrefix(extension, "."))
	}
	switch {
	case !validID.MatchString(r.ID):
		return fmt.Errorf("the id %q must be up to 32 lower-case letters and digits", r.ID)
	case !r.complete():
		return fmt.Errorf("%s needs name, tools, source, run and self_test", r.ID)
	case strings.Contains(r.Source, "/"):
		return fmt.Errorf("%s: source must be a file name with no folder", r.ID)
	case !(r.TimeFactor > 0 && r.TimeFactor <= 100) || r.CompileSeconds <= 0 || r.CompileMemoryMiB <= 0:
		return fmt.Errorf("%s: time_factor must be above 0 and at most 100, and compile limits above 0", r.ID)
	case !slices.Contains([]dialect{"", javaDialect, jvmDialect, pythonDialect}, r.Dialect):
		return fmt.Errorf("%s: dialect must be java, jvm or python", r.ID)
	case slices.ContainsFunc(r.Tools, func(t tool) bool { return t.Variable == "" || len(t.Programs) == 0 }):
		return fmt.Errorf("%s: each tool needs variable and programs", r.ID)
	}
	for _, p := range []pattern{r.Exception, r.OutOfMemory, r.ThreadCrash, r.OpensFile, r.WritesFile, r.BlockComment, r.Cache.Unusable} {
		if err := p.check(); err != nil {
			return fmt.Errorf("%s: %w", r.ID, err)
		}
	}
	if err := errors.Join(r.Trace.check(), r.SecondBuild.check(), r.Series.check()); err != nil {
		return fmt.Errorf("%s: %w", r.ID, err)
	}
	return nil
}
