package language

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"

	"judge/sandbox"
)

// A program that is built with unit tests starts from the framework's runner, which runs one case and ends.
//
// The runner reads two lines from standard input before any of the solution runs, and then closes it: the case's id, and
// a random proof. It writes its result to a file, so that nothing that the solution prints matters. The first line of the
// result is the proof if the case ran and passed, and otherwise a CaseEnding. A line follows for each part of the case that
// ran, and the rest is the framework's message. A solution that ends the process therefore leaves no proof, and one that
// edits a failed result finds none in it.
//
// Asked for no case, the runner prints a line for each one. Such lines, and those of parts, start with fieldMark, which
// also divides their fields.
const (
	resultFile = ".judge-result"
	fieldMark  = "\x1f"
	// MaxParts is the most parts of a case that a runner reports in full.
	MaxParts = 100
)

// CaseEnding is how the run of a case ended.
type CaseEnding string

// CaseThrew is a failure by an exception from the solution, whose trace is on standard error. CaseMissing means that the
// tests had no such case, CaseTampered that the solution changed the framework's checks, and CaseEnded that it ended the
// process.
const (
	CasePassed   CaseEnding = "passed"
	CaseFailed   CaseEnding = "failed"
	CaseThrew    CaseEnding = "threw"
	CaseSkipped  CaseEnding = "skipped"
	CaseMissing  CaseEnding = "missing"
	CaseTampered CaseEnding = "tampered"
	CaseEnded    CaseEnding = "ended"
)

// UnitCase is a case of the tests, or a part of one that can be run as a case, such as a subtest.
type UnitCase struct {
	ID, Name string
	// File is the path of the file that defines it, among the tests. The JVM gives only its name, and a part has none.
	File string
}

// CaseResult is what a runner said.
type CaseResult struct {
	Ending CaseEnding
	// Message is the framework's, for a failure.
	Message string
	// Cases are all of them if none was asked for, and otherwise the parts that ran.
	Cases []UnitCase
}

// CaseRequest asks for one run of one case.
type CaseRequest struct{ id, proof string }

// NewCaseRequest asks for the case with the id or, if that is empty, for the list of cases.
func NewCaseRequest(id string) CaseRequest { return CaseRequest{id: id, proof: rand.Text()} }

// prepareCases makes the folders that the cases of a compiled program are run with.
func (p *Program) prepareCases(source cleanSource) (err error) {
	_ = os.RemoveAll(p.sources) // What stays goes when the sandbox closes.
	if p.sources, err = WriteReadable(p.toolchain.box, p.toolchain.recipe.workingFiles(source)); err != nil {
		return err
	}
	return p.makeViews(source)
}

// Ask makes one of the program's commands carry a request.
func (p *Program) Ask(r CaseRequest, command *sandbox.Command) {
	p.views.show(r.id, command)
	command.Stdin, command.Collect = sandbox.Input{Content: []byte(r.id + "\n" + r.proof)}, []string{resultFile}
}

// Read gives the result of the command's run.
func (r CaseRequest) Read(run sandbox.Result) (result CaseResult) {
	first, rest, _ := strings.Cut(string(run.Collected[resultFile]), "\n")
	switch result.Ending = CaseEnding(first); result.Ending {
	case CaseEnding(r.proof):
		result.Ending = CasePassed
	case CaseFailed, CaseThrew, CaseSkipped, CaseMissing, CaseTampered:
	default:
		return CaseResult{Ending: CaseEnded}
	}
	for strings.HasPrefix(rest, fieldMark) {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		id, name, _ := strings.Cut(line[1:], fieldMark)
		result.Cases = append(result.Cases, UnitCase{ID: r.id + "\t" + id, Name: name})
	}
	if result.Message = strings.TrimSpace(rest); r.id != "" {
		return result
	}
	for line := range strings.SplitSeq(string(run.Stdout), "\n") {
		if fields := strings.Split(line, fieldMark); len(fields) == 4 && fields[0] == "" {
			result.Cases = append(result.Cases, UnitCase{ID: fields[1], Name: fields[2], File: strings.TrimPrefix(fields[3], sourceDir+"/"+testsFolder)})
		}
	}
	return result
}

// passCase is the self-test of a framework.
func (t *Toolchain) passCase(ctx context.Context, program *Program, command sandbox.Command) error {
	request := NewCaseRequest(t.recipe.Framework.SelfTest.Case)
	program.Ask(request, &command)
	run, err := t.box.Run(ctx, command)
	if result := request.Read(run); err == nil && result.Ending != CasePassed {
		err = fmt.Errorf("its own test does not pass (%s): %s %s", result.Ending, firstLines(result.Message), describeFailure(run))
	}
	return err
}
