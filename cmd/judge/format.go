package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/judging/importer"
)

type formatCommand struct {
	Path string `arg:"" help:"A package: a folder or a zip."`
	packageFlags
}

// Run reads the package and runs nothing, so it needs no sandbox.
func (c formatCommand) Run(ctx context.Context) error {
	files, err := c.openPackage(c.Path)
	if err != nil {
		return err
	}
	defer files.Close()
	dir, err := os.MkdirTemp("", "judge-package-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	imp := &importer.Importer{Files: blob.Temporary(dir), Progress: func(importer.Step) {}}
	if err := imp.Read(ctx, files.Tree); err != nil {
		return err
	}
	text, err := proposal(ctx, imp)
	if errors.As(err, new(message.Message)) {
		fmt.Fprintln(os.Stderr, "judge:", err)
		return errNotAccepted
	} else if err != nil {
		return err
	}
	_, err = fmt.Print(text)
	return err
}

// proposal is an input format or, for a function problem, the signature with the bounds that its tests keep to.
func proposal(ctx context.Context, imp *importer.Importer) (string, error) {
	m := &imp.Manifest
	if m.Lab.Function == nil {
		return importer.ProposeFormat(ctx, *m, imp.Files)
	}
	if err := importer.SetSignature(ctx, m, imp.Files, m.Lab.Function.Signature); err != nil {
		return "", err
	}
	return m.Lab.Function.Inferred + "\n", nil
}
