package icpc

import (
	"path"
	"slices"

	"judge/internal/base/naming"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// asideFolder holds the input validators that the legacy format cannot call. Other judges ignore it.
const asideFolder = "other_input_validators"

// textValidator stands in where a problem has no input validator, since a package must have one.
const textValidator = `#!/usr/bin/env python3
# The problem has no input validator of its own. This one only refuses what is not text.
import sys

try:
    is_text = "\0" not in sys.stdin.buffer.read().decode("utf-8")
except UnicodeDecodeError:
    is_text = False
sys.exit(42 if is_text else 43)
`

// addProgram gives the program's path. Java needs its file's name, so one that is to have another gets a folder.
func (w *writer) addProgram(folder, name string, stored program.Program) string {
	first := stored.Files[0].Path
	name, extension := allowedName(stem(name)), path.Ext(allowedName(path.Base(first)))
	alone := len(stored.Files) == 1 && stored.Language != program.ScriptLanguage
	if alone && (extension != ".java" || name == stem(first) && !w.taken.Has(path.Join(folder, first))) {
		at := w.taken.Take(path.Join(folder, name), extension)
		w.addStored(at, stored.Files[0].Hash)
		w.noteProgram(at, stored, []string{path.Base(at)})
		return at
	}
	at := w.taken.Take(path.Join(folder, name), "")
	w.addFolder(at, stored)
	return at
}

func (w *writer) addFolder(at string, program program.Program) {
	var written []string
	for _, file := range program.Files {
		name := w.placeNested(at, file.Path)
		w.addStored(name, file.Hash)
		written = append(written, name[len(at)+1:])
	}
	w.noteProgram(at, program, written)
}

// noteProgram keeps for judge.yaml whatever the written files do not tell.
func (w *writer) noteProgram(at string, stored program.Program, written []string) {
	extra := extraProgram{Encoding: stored.Encoding, Files: map[string]string{}}
	if stored.Name != path.Base(at) {
		extra.Name = stored.Name
	}
	if stored.Language == program.PyPy || stored.Language == program.Python2 {
		extra.Language = stored.Language
	}
	for i, file := range stored.Files {
		if file.Path != written[i] {
			extra.Files[written[i]] = file.Path
		}
	}
	if extra.Name != "" || extra.Language != "" || extra.Encoding != "" || len(extra.Files) > 0 {
		w.extras.Programs[at] = extra
	}
}

// RunsEverywhere is true of a program in C, C++ or Python, which the formats ask every judge to have.
func RunsEverywhere(program program.Program) bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".py", ".py3"}, path.Ext(program.Files[0].Path))
}

// warnOfLanguage is for validators, without which a package cannot be used.
func (w *writer) warnOfLanguage(stored program.Program) {
	if !RunsEverywhere(stored) && stored.Language != program.ScriptLanguage {
		w.warn("export.rare-language", "Name", stored.Name)
	}
}

func (w *writer) addCheckers() {
	checkers := w.Manifest.Checking.Checkers
	if len(checkers) > 1 && !w.legacy {
		w.refuse("export.several-checkers")
	}
	for _, checker := range checkers {
		if w.warnOfLanguage(checker); w.legacy {
			w.addProgram("output_validators", validatorName(stem(checker.Name))+path.Ext(checker.Name), checker)
		} else {
			w.addFolder("output_validator", checker)
		}
	}
}

func (w *writer) addValidators() {
	w.validators = map[string]problem.ValidatorProgram{}
	stems := naming.Set{}
	for _, validator := range w.Manifest.Validators {
		// Arguments go by a validator's name without its extension, so those must differ.
		name := stems.Take(validatorName(stem(validator.Name)), "") + path.Ext(validator.Files[0].Path)
		if w.warnOfLanguage(validator.Program); w.legacy && !w.takesCommonFlags(validator) {
			w.warn("export.validator-aside", "Name", validator.Name)
			w.addProgram(asideFolder, name, validator.Program)
			continue
		}
		w.addProgram("input_validators", name, validator.Program)
		w.validators[stem(name)] = validator
	}
	if fromFormat := w.addFormat(); len(w.validators) == 0 && !fromFormat {
		const name = "input_validators/is_text.py"
		w.warn("export.no-validator")
		w.addText(name, textValidator)
		w.extras.Names[name] = ""
	}
}

// takesCommonFlags reports whether one string for each group can call both the validator and those before it.
func (w *writer) takesCommonFlags(validator problem.ValidatorProgram) bool {
	return !slices.ContainsFunc(w.tests, func(test problem.ManifestTest) bool {
		args := validator.ForTest(test).Args
		for _, other := range w.validators {
			if !slices.Equal(args, other.ForTest(test).Args) {
				return true
			}
		}
		return !areFlags(args)
	})
}

func (w *writer) addGenerator() {
	if generator := w.Manifest.Generator; generator != nil {
		w.addProgram("generators", "generator", generator.Program)
		w.extras.GeneratorMaxSize = generator.MaxSize
	}
}
