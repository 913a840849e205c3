// Package harness builds around each solution what its problem's lab asks for: the included files, and the driver that
// calls a function or a class.
package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"path"
	"regexp"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/format/signature"
	"judge/internal/judging/function"
	"judge/internal/judging/unittest"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// For gives a problem's harness, or nil if its solutions are compiled as they are.
func For(manifest problem.Manifest, files blob.Locator) program.Harness {
	lab := manifest.Lab.Graded()
	if lab == nil {
		return nil
	}
	return harness{manifest: manifest, files: files}
}

// Takes reports whether a problem can have solutions in a language.
func Takes(manifest problem.Manifest, language string) bool {
	if tests := manifest.Lab.UnitTests; tests != nil {
		return unittest.Tests(*tests, language)
	}
	return manifest.Lab.Function == nil || function.Takes(language)
}

type harness struct {
	manifest problem.Manifest
	files    blob.Locator
}

// Key implements program.Harness.
func (h harness) Key() string {
	encoded, _ := json.Marshal(h.manifest.Lab.Graded()) // A manifest that can be stored can be encoded.
	return string(blob.Sum(encoded))
}

// Framework implements program.UnitTested. One that this judge does not know is asked for in any language, so that its
// absence is the judge's error and not the student's.
func (h harness) Framework(language string) string {
	tests := h.manifest.Lab.UnitTests
	if tests == nil {
		return ""
	}
	if f, err := unittest.FindFramework(tests.Framework); err == nil && f.Language != language {
		return ""
	}
	return tests.Framework
}

// Around implements program.Harness.
func (h harness) Around(ctx context.Context, source program.Source) (added program.Additions, err error) {
	if !Takes(h.manifest, source.Language) {
		return added, message.New("lab.other-language", "Language", source.Language)
	}
	lab := h.manifest.Lab
	if added.Files, err = h.load(ctx, lab.Included.For(source.Language)); err != nil {
		return added, err
	}
	// Included files and tests refer to a solution by the name that its starter has, whatever the student calls it.
	if starter := lab.Starter.Own(source.Language); len(starter) == 1 || len(starter) > 1 && source.Main().Path == "" {
		added.Name = starter[0].Path
	}
	if lab.UnitTests != nil {
		added.Expected = lab.UnitTests.Expected
		added.Tests, err = h.load(ctx, lab.UnitTests.Files)
		return added, err
	}
	if lab.Function == nil {
		return added, nil
	}
	s, err := signature.Parse(lab.Function.Signature)
	if err != nil {
		return added, fmt.Errorf("the signature needs a newer judge: %s", err.Error())
	}
	driver := function.Around(s, source, added.Name)
	driver.Files = append(driver.Files, added.Files...)
	return driver, nil
}

// pythonEncoding finds a declaration on either of a file's first two lines.
var pythonEncoding = regexp.MustCompile(`\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+`)

// load gives some of a lab's files. Their code is stored in UTF-8, whatever encoding it still declares.
func (h harness) load(ctx context.Context, files []blob.File) ([]program.File, error) {
	loaded, err := program.Program{Files: files}.In(h.files).Load(ctx)
	for i, file := range loaded.Files {
		if path.Ext(file.Path) == ".py" {
			loaded.Files[i].Content = pythonEncoding.ReplaceAll(file.Content, []byte("${1}utf-8"))
		}
	}
	return loaded.Files, err
}
