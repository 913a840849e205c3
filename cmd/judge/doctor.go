package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"judge/internal/judging/language"
	"judge/internal/judging/runner"
	"judge/internal/judging/statement"
	"judge/internal/value/program"
	"judge/sandbox"
)

// indent starts a further line under the third column.
const indent = "\n                       "

type doctorCommand struct {
	runnerFlags
}

func (c doctorCommand) Run(ctx context.Context) error {
	return c.withRunner(runner.Config{}, func(r *runner.Runner) error {
		colours := painterFor(os.Stdout)
		fmt.Println(colours.paint(bold, "Sandbox"))
		fmt.Print(describeIsolation(r.Sandbox.Isolation()))

		fmt.Println(colours.paint(bold, "\nLanguages"))
		for i, listed := range r.Languages.Languages() {
			if _, _ = r.Languages.Toolchain(ctx, listed.ID); ctx.Err() != nil {
				return ctx.Err()
			}
			if l := r.Languages.Languages()[i]; l.State == program.Ready {
				fmt.Printf("  %-11s %s  %s\n", l.ID, colours.paint(green, "ready  "), l.Version)
			} else {
				fmt.Printf("  %-11s %s  %s%sFix: %s\n", l.ID, colours.paint(red, "missing"), strings.ReplaceAll(l.Trouble, "\n", indent), indent, l.Fix)
			}
		}

		fmt.Println(colours.paint(bold, "\nSecond builds, which find the line of a mistake"))
		for _, l := range r.Languages.Languages().Offered() {
			switch status, has := r.Languages.TrySecondBuild(ctx, l.ID); {
			case ctx.Err() != nil:
				return ctx.Err()
			case has && status.Trouble == nil:
				fmt.Printf("  %-11s %s  %s\n", l.ID, colours.paint(green, "ready  "), status.Checks)
			case has:
				fmt.Printf("  %-11s %s  %s\n", l.ID, colours.paint(red, "missing"), strings.ReplaceAll(describeTrouble(status), "\n", indent))
			}
		}

		if err := printFrameworks(ctx, r.Languages, colours); err != nil {
			return err
		}

		fmt.Println(colours.paint(bold, "\nStatements"))
		if err := statement.Box(func() (*sandbox.Sandbox, error) { return r.Sandbox, nil }).Check(ctx); err != nil {
			fmt.Printf("  %-11s %s  %v%sLaTeX statements are shown as their source, and formulas in a plain form.%sFix: %s\n",
				statement.Converter, colours.paint(red, "missing"), err, indent, indent, statement.PandocFix)
		} else {
			fmt.Printf("  %-11s %s  converts LaTeX statements and typesets formulas\n", statement.Converter, colours.paint(green, "ready  "))
		}
		return nil
	})
}

func printFrameworks(ctx context.Context, table *language.Table, colours painter) error {
	fmt.Println(colours.paint(bold, "\nFrameworks for unit tests"))
	for _, f := range language.Frameworks() {
		toolchain, err := table.FrameworkToolchain(ctx, f.ID)
		if missing, is := errors.AsType[*language.MissingFrameworkError](err); is {
			fmt.Printf("  %-11s %s  %s%sFix: %s\n", f.ID, colours.paint(red, "missing"), strings.ReplaceAll(missing.Trouble, "\n", indent), indent, missing.Fix)
		} else if err != nil {
			return err
		} else {
			fmt.Printf("  %-11s %s  %s\n", f.ID, colours.paint(green, "ready  "), toolchain.Version())
		}
	}
	return nil
}

func describeTrouble(status language.SecondBuildStatus) string {
	text := fmt.Sprintf("%s: %v\nVerdicts are the same, but students are shown the line of a mistake less often.", status.Checks, status.Trouble)
	if status.Fix != "" {
		text += "\nFix: " + status.Fix
	}
	return text
}

func describeIsolation(isolation sandbox.Isolation) string {
	namespaces, user := "user, pid, mount, network, ipc", "the judge's own, with no privileges"
	if !isolation.UserNamespace {
		namespaces = "pid, mount, network, ipc (this host has no user namespaces, and root needs none)"
	}
	if isolation.AsRoot {
		user = "one with no privileges, apart from the judge's"
	}
	text := fmt.Sprintf("  Namespaces  %s\n  Files       a read-only root with only the toolchain, and a private scratch folder\n"+
		"  Calls       a seccomp allow-list\n  User        %s\n  Accounting  %s\n", namespaces, user, isolation.Accounting)
	if isolation.Accounting != sandbox.Sampling {
		return text
	}
	if actsAsService() {
		return text + "              That is for this command, which is outside the service's cgroup. The status page shows the service's own.\n"
	}
	return text + "              No cgroup is used: " + isolation.NoCgroup + `.
              Isolation is the same. Memory is sampled every 5 ms, so a program can pass its limit briefly,
              pages that forked processes share count once for each, and the kernel's own memory is not counted.
              Fix: start the built binary in a cgroup of its own, with
                systemd-run --user --scope -p Delegate=yes judge serve    (as root, leave out --user)
              or as a service with Delegate=yes. On a cgroup v1 host, start it as root.
`
}
