package language

import (
	"slices"

	"judge/internal/value/program"
	"judge/sandbox"
)

// NewTemplate gives a template for the runs of one program, or nil if they have to start in the ordinary way.
func (t *Toolchain) NewTemplate() *sandbox.Template {
	if t.templateHook == nil {
		return nil
	}
	dir, err := t.templateHook()
	if err != nil {
		return nil
	}
	return &sandbox.Template{Mounts: append(slices.Clone(t.mounts), sandbox.Mount{Path: dir, At: programDir})}
}

// writeTemplateHook makes the folder that a template sees in place of the program's. PYTHONPATH leads to its one file.
func (t *Toolchain) writeTemplateHook() (string, error) {
	return WriteReadable(t.box, []program.File{{Path: ".startup/sitecustomize.py", Content: sandbox.PythonTemplate}})
}
