package icpc

import (
	"path"
	"slices"

	"judge/internal/job"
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
func (w *writer) addProgram(folder, name string, program job.Program) string {
	first := program.Files[0].Path
	name, extension := allowedName(stem(name)), path.Ext(allowedName(path.Base(first)))
	alone := len(program.Files) == 1 && program.Language != job.ScriptLanguage
	if alone && (extension != ".java" || name == stem(first) && !w.taken.Has(path.Join(folder, first))) {
		at := w.taken.Take(path.Join(folder, name), extension)
		w.addStored(at, program.Files[0].Hash)
		w.noteProgram(at, program, []string{path.Base(at)})
		return at
	}
	at := w.taken.Take(path.Join(folder, name), "")
	w.addFolder(at, program)
	return at
}

func (w *writer) addFolder(at string, program job.Program) {
	var written []string
	for _, file := range program.Files {
		name := w.placeNested(at, file.Path)
		w.addStored(name, file.Hash)
		written = append(written, name[len(at)+1:])
	}
	w.noteProgram(at, program, written)
}

// noteProgram keeps for judge.yaml whatever the written files do not tell.
func (w *writer) noteProgram(at string, program job.Program, written []string) {
	extra := extraProgram{Files: map[string]string{}}
	if program.Name != path.Base(at) {
		extra.Name = program.Name
	}
	if program.Language == job.PyPy || program.Language == job.Python2 {
		extra.Language = program.Language
	}
	for i, file := range program.Files {
		if file.Path != written[i] {
			extra.Files[written[i]] = file.Path
		}
	}
	if extra.Name != "" || extra.Language != "" || len(extra.Files) > 0 {
		w.extras.Programs[at] = extra
	}
}

// RunsEverywhere is true of a program in C, C++ or Python, which the formats ask every judge to have.
func RunsEverywhere(program job.Program) bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".py", ".py3"}, path.Ext(program.Files[0].Path))
}

// warnOfLanguage is for validators, without which a package cannot be used.
func (w *writer) warnOfLanguage(program job.Program) {
	if !RunsEverywhere(program) && program.Language != job.ScriptLanguage {
		w.warn("export.rare-language", "Name", program.Name)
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
	w.validators = map[string]job.Validator{}
	stems := job.NameSet{}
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
	if len(w.validators) == 0 {
		const name = "input_validators/is_text.py"
		w.warn("export.no-validator")
		w.addText(name, textValidator)
		w.extras.Names[name] = ""
	}
}

// takesCommonFlags reports whether one string for each group can call both the validator and those before it.
func (w *writer) takesCommonFlags(validator job.Validator) bool {
	return !slices.ContainsFunc(w.tests, func(test job.Test) bool {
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
