package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"judge/internal/app"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/icpc"
	"judge/internal/judging/expansion"
	"judge/internal/judging/runner"
	"judge/internal/service/authoring"
)

type problemCommand struct {
	Import importCommand `cmd:"" help:"Add the problem in a package, and print its id."`
	Export exportCommand `cmd:"" help:"Write a problem as a package."`
	Format formatCommand `cmd:"" help:"Print an input format that fits a package's tests, to save as its input.format."`
	Verify verifyCommand `cmd:"" help:"Run a problem's example programs, and compare each with its expected verdict."`
}

type importCommand struct {
	Path    string `arg:"" help:"A package: a folder or a zip."`
	ID      string `name:"id" help:"The problem's id (default: the package's name)."`
	Publish bool   `help:"Show it to students at once, rather than keep it as a draft."`
	packageFlags
	dataFlags
	runnerFlags
}

func (c importCommand) Run(ctx context.Context) error {
	files, err := c.openPackage(c.Path)
	if err != nil {
		return err
	}
	defer files.Close()
	m := &machines{}
	return c.withApp(ctx, true, m, func(a *app.App) error {
		config := oneShot
		config.Hide = []string{c.Data}
		return c.withRunner(config, func(r *runner.Runner) error {
			m.use(r)
			status := newStatusLine()
			imported, err := a.Packages.Import(ctx, access.Operator, files.Tree, authoring.NewProblem{ID: c.ID, Name: files.name, Publish: c.Publish}, status.showStep)
			if status.clear(); err != nil {
				return err
			}
			if printWarnings(imported.Warnings); !c.Publish {
				fmt.Fprintln(os.Stderr, "Imported as a draft. Students see it once you publish it on its page; --publish does so at once.")
			}
			_, err = fmt.Println(imported.ID)
			return err
		})
	})
}

type exportCommand struct {
	ID     string      `arg:"" name:"id" help:"The problem's id."`
	File   string      `arg:"" help:"The zip to write. It must not exist."`
	Format icpc.Format `placeholder:"FORMAT" help:"2025-09 or legacy (default: 2025-09, unless the problem is scored by legacy rules)."`
	dataFlags
}

func (c exportCommand) Run(ctx context.Context) error {
	config, m := oneShot, &machines{}
	config.Jobs, config.Hide = 1, []string{c.Data}
	return c.withApp(ctx, c.ID == expansion.ID, m, func(a *app.App) error {
		// Only pandoc needs a sandbox, so an export with no statement to convert works where there can be none.
		stop := m.startOnDemand(config)
		archive, err := a.Packages.Export(ctx, access.Operator, c.ID, c.Format)
		if err = errors.Join(err, stop()); errors.Is(err, store.ErrNotFound) {
			return message.New("command.no-such-problem", "Name", c.ID, "Path", c.Data)
		} else if err != nil {
			return err
		}
		file, err := os.OpenFile(c.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return fileRefusal("command.cannot-write", c.File, err)
		}
		if err := errors.Join(archive.Write(file), file.Close()); err != nil {
			return errors.Join(err, os.Remove(c.File))
		}
		printWarnings(archive.Warnings)
		return nil
	})
}
