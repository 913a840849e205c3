package main

import (
	"context"
	"errors"
	"os"

	"judge/internal/app"
	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/format/icpc"
	"judge/internal/judging/expansion"
)

type problemCommand struct {
	Import importCommand `cmd:"" help:"Add or update the problems in packages, and print their ids."`
	Export exportCommand `cmd:"" help:"Write a problem as a package."`
	Format formatCommand `cmd:"" help:"Print an input format that fits a package's tests, to save as its input.format."`
	Verify verifyCommand `cmd:"" help:"Run a problem's example programs, and compare each with its expected verdict."`
}

type exportCommand struct {
	ID     string      `arg:"" name:"id" help:"The problem's id."`
	File   string      `arg:"" help:"The zip to write. It must not exist."`
	Format icpc.Format `placeholder:"FORMAT" help:"2025-09 or legacy (default: 2025-09, unless the problem is scored by legacy rules)."`
	dataFlags
	courseFlag
}

func (c exportCommand) Run(ctx context.Context) error {
	config, m := oneShot, &machines{}
	config.Jobs, config.Hide = 1, []string{c.Data}
	return c.withApp(ctx, c.ID == expansion.ID, m, func(a *app.App) error {
		operator, err := c.operator(ctx, a)
		if err == nil {
			c.ID, err = a.Courses.ProblemID(ctx, operator, c.ID)
		}
		if err != nil {
			return err
		}
		// Only pandoc needs a sandbox, so an export with no statement to convert works where there can be none.
		stop := m.startOnDemand(config)
		archive, err := a.Packages.Export(ctx, operator, c.ID, c.Format)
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
