package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"judge/internal/app"
	"judge/internal/engine"
	"judge/internal/message"
	"judge/internal/problem/expansion"
)

type problemCommand struct {
	Import importCommand `cmd:"" help:"Add the problem in a package, and print its id."`
	Export exportCommand `cmd:"" help:"Write a problem as a package."`
	Verify verifyCommand `cmd:"" help:"Run a problem's example programs, and compare each with its expected verdict."`
}

type importCommand struct {
	Path    string `arg:"" help:"A package: a folder or a zip."`
	ID      string `name:"id" help:"The problem's id (default: the package's name)."`
	Publish bool   `help:"Show it to students at once, rather than keep it as a draft."`
	dataFlags
	engineFlags
}

func (c importCommand) Run(ctx context.Context) error {
	files, err := openPackage(c.Path)
	if err != nil {
		return err
	}
	defer files.Close()
	return c.withApp(ctx, true, func(a *app.App) error {
		config := oneShot
		config.Hide = []string{c.Data}
		return c.withEngine(config, func(e *engine.Engine) error {
			a.Equip(workshopOf(e))
			status := newStatusLine()
			imported, err := a.Import(ctx, app.Operator, files.Tree, app.NewProblem{ID: c.ID, Name: files.name, Publish: c.Publish}, status.showStep)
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
	ID   string `arg:"" name:"id" help:"The problem's id."`
	File string `arg:"" help:"The zip to write. It must not exist."`
	dataFlags
}

func (c exportCommand) Run(ctx context.Context) error {
	return c.withApp(ctx, c.ID == expansion.ID, func(a *app.App) error {
		write, err := a.Export(ctx, app.Operator, c.ID)
		if errors.Is(err, app.ErrNotFound) {
			return message.New("command.no-such-problem", "Name", c.ID, "Path", c.Data)
		} else if err != nil {
			return err
		}
		file, err := os.OpenFile(c.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return fileRefusal("command.cannot-write", c.File, err)
		}
		if err := errors.Join(write(file), file.Close()); err != nil {
			return errors.Join(err, os.Remove(c.File))
		}
		return nil
	})
}
