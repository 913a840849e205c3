package main

import (
	"context"
	"fmt"
	"os"

	"judge/internal/app/backup"
)

type backupCommand struct {
	File string `arg:"" help:"The archive to create."`
	dataFlags
}

func (c backupCommand) Run(ctx context.Context) error {
	err := backup.Write(ctx, c.Data, c.File)
	if err == nil {
		fmt.Fprintf(os.Stderr, "Wrote %s. It holds hidden tests and students' work, so keep it private.\n", c.File)
	}
	return err
}

type restoreCommand struct {
	File string `arg:"" help:"The archive that backup made."`
	dataFlags
}

func (c restoreCommand) Run(ctx context.Context) error {
	err := backup.Restore(ctx, c.File, c.Data)
	if err == nil {
		fmt.Fprintln(os.Stderr, "Restored into", c.Data)
		afterRestoring(c.Data)
	}
	return err
}
