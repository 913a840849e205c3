package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"judge/internal/base/message"
	"judge/internal/service/packages"
)

// importPrinter writes each problem's id to standard output, and all else to standard error.
type importPrinter struct {
	request  packages.Request
	courseID int64
	status   statusLine

	outcomes map[packages.Outcome]int
	failed   []packages.Imported
	// unwritten is the first failure to print an id.
	unwritten error
}

func (p *importPrinter) showProgress(progress packages.Progress) {
	if progress.Total > 1 {
		progress.Step.Doing = message.New("import.step-of", "Name", progress.Package, "Step", progress.Step.Doing)
	}
	p.status.showStep(progress.Step)
}

func tell(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func (p *importPrinter) print(imported packages.Imported, total int) {
	p.status.clear()
	if p.outcomes[imported.Outcome]++; imported.Outcome == packages.Failed {
		p.failed = append(p.failed, imported)
	}
	if errors.Is(imported.Err, context.Canceled) {
		return
	}
	if total > 1 {
		tell("== %s", imported.Package)
	}
	printWarnings(imported.Warnings)
	switch imported.Outcome {
	case packages.Failed:
		if total > 1 {
			tell("Not imported. %s", imported.Refusal())
		}
		return
	case packages.Added:
		p.printAddition()
	case packages.Unchanged:
		tell("Nothing has changed: %s stays at version %d.", imported.ID, imported.Update.From.Version)
	default:
		p.printUpdate(imported)
	}
	p.printStale(imported)
	_, err := fmt.Println(imported.ID)
	p.unwritten = errors.Join(p.unwritten, err)
}

// tense picks the words for a dry run, or for a real one.
func (p *importPrinter) tense(would, did string) string {
	if p.request.DryRun {
		return would
	}
	return did
}

func (p *importPrinter) printAddition() {
	switch {
	case p.request.DryRun:
		tell("Would be added as a new problem.")
	case !p.request.Publish:
		tell("Imported as a draft. Students see it once you publish it on its page; --publish does so at once.")
	}
}

func (p *importPrinter) printUpdate(imported packages.Imported) {
	u := imported.Update
	if verb := p.tense("Would update", "Updated"); u.To.Version == u.From.Version {
		tell("%s the statement of %s:", verb, imported.ID)
	} else {
		tell("%s %s to version %d:", verb, imported.ID, u.To.Version)
	}
	printList(u.Differences)
	if u.Revealed != "" {
		tell("Warning: students %s read these tests, which were not shown before: %s", p.tense("could then", "can now"), u.Revealed)
	}
	if len(u.ReplacedEdits) > 0 {
		tell("Warning: the package %s these edits, unless it has them too. The History tab can restore them.", p.tense("would replace", "replaces"))
		printList(u.ReplacedEdits)
	}
	if p.request.Update != "" && p.request.Publish {
		tell("Warning: --publish is only for a new problem. An update leaves it as hidden or shown as it was.")
	}
}

func printList(lines []message.Message) {
	for _, line := range lines {
		tell("  - %s", line)
	}
}

func (p *importPrinter) printStale(imported packages.Imported) {
	u := imported.Update
	switch {
	case u.Stale > 0 && p.request.DryRun:
		tell("Submissions that would be stale: %d.", u.Stale)
	case u.Stale > 0:
		tell("Stale submissions: %d. Their verdicts stay until you apply a rejudge, at /problems/%s/rejudge?course=%d", u.Stale, imported.ID, p.courseID)
	case imported.Outcome == packages.Updated:
		tell("No submission %s stale.", p.tense("would be", "is"))
	}
}

// conclude gives the command's error. It is the judge's own if the judge failed at any package.
func (p *importPrinter) conclude() error {
	total := 0
	for _, count := range p.outcomes {
		total += count
	}
	if total == 1 && len(p.failed) == 1 {
		return p.failed[0].Err
	} else if total > 1 {
		tell("%d added, %d updated, %d unchanged, %d not imported.",
			p.outcomes[packages.Added], p.outcomes[packages.Updated], p.outcomes[packages.Unchanged], len(p.failed))
	}
	if p.request.DryRun {
		tell("This was a dry run, so nothing was saved.")
	}
	if len(p.failed) == 0 {
		return p.unwritten
	}
	var names []string
	judgeFailed := false
	for _, imported := range p.failed {
		names, judgeFailed = append(names, imported.Package), judgeFailed || exitCodeOf(imported.Err) == exitJudgeFailed
	}
	refusal := message.New("import.some-failed", "Names", strings.Join(names, ", "))
	if judgeFailed {
		return errors.New(refusal.Error())
	}
	return refusal
}
