package main

import (
	"cmp"
	"context"
	"strings"

	"judge/internal/app"
	"judge/internal/base/message"
	"judge/internal/judging/runner"
	"judge/internal/service/authoring"
	"judge/internal/service/packages"
)

type importCommand struct {
	Paths          []string `arg:"" name:"path" help:"A folder or a zip, which holds one package or several."`
	ID             string   `name:"id" help:"The new problem's id (default: the package's name)."`
	Publish        bool     `help:"Show a new problem to students at once, rather than keep it as a draft."`
	Update         *string  `placeholder:"ID" help:"Make the package the next version of this problem."`
	UpdateExisting bool     `help:"Update the problems that have the packages' names, and add the other packages."`
	DryRun         bool     `help:"Show what would change, and save nothing."`
	packageFlags
	dataFlags
	courseFlag
	runnerFlags
}

func (c importCommand) Run(ctx context.Context) error {
	var sources []packages.Source
	for _, path := range c.Paths {
		files, err := c.openPackage(path)
		if err == nil {
			defer files.Close()
		} else if len(c.Paths) == 1 {
			return err
		}
		sources = append(sources, packages.Source{Path: path, Name: files.name, Tree: files.Tree, Err: err})
	}
	request := packages.Request{NewProblem: authoring.NewProblem{ID: c.ID, Publish: c.Publish}, UpdateExisting: c.UpdateExisting, DryRun: c.DryRun}
	if c.Update != nil {
		// An unset shell variable must not turn an update into a new problem.
		if request.Update = strings.TrimSpace(*c.Update); request.Update == "" {
			return message.New("update.empty-id")
		}
	}
	m := &machines{}
	return c.withApp(ctx, c.Update == nil && !c.DryRun, m, func(a *app.App) error {
		operator, err := c.operator(ctx, a)
		if err != nil {
			return err
		}
		config := oneShot
		config.Hide = []string{c.Data}
		return c.withRunner(config, func(r *runner.Runner) error {
			m.use(r)
			printer := &importPrinter{request: request, courseID: operator.CourseID, status: newStatusLine(), outcomes: map[packages.Outcome]int{}}
			if err := a.Packages.ImportAll(ctx, operator, sources, request, printer.showProgress, printer.print); err != nil {
				return err
			}
			return cmp.Or(ctx.Err(), printer.conclude())
		})
	})
}
