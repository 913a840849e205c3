package app

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// Status is where a job stands, as the API names it.
type Status string

// The statuses.
const (
	Queued  Status = "queued"
	Running Status = "running"
	Done    Status = "done"
)

// The sizes of a page of submissions.
const (
	DefaultPageSize = 50
	MaxPageSize     = 200
)

// Progress is how far a job has got.
type Progress struct {
	Status Status
	// Place is in the queue, from 1.
	Place int
	// JudgeFailure, for staff, is why the judge gave up; RetryID then names the job to Retry.
	JudgeFailure, RetryID string
}

// SubmissionView is all that an actor may know of a submission, apart from its source.
type SubmissionView struct {
	Submission
	Progress
	store.Findings
	Problem Problem
	// History is newest first, and starts with the current grading.
	History []store.PastGrading
	// Past means that Grading and Findings are an earlier grading's.
	Past bool
}

// redactOutline drops what the short columns would tell a student of hidden tests and diagnoses.
func redactOutline(actor Actor, s Submission) Submission {
	if !actor.SeesAll() {
		s.Grading.FailedTest, s.Grading.Diagnosis = "", ""
	}
	return s
}

func (a *App) submissionFor(q store.Queries, actor Actor, id string) (Submission, Problem, error) {
	if err := actor.mustBeSignedIn(); err != nil {
		return Submission{}, Problem{}, err
	}
	submission, err := q.Submission(id)
	if err == nil && submission.UserID != actor.ID && !actor.SeesAll() {
		err = ErrNotFound
	}
	if err != nil {
		return Submission{}, Problem{}, err
	}
	p, err := a.problemFor(q, actor, submission.ProblemID)
	return submission, p, err
}

// Submission shows the grading with the given id from the submission's history or, for 0, the current one.
func (a *App) Submission(ctx context.Context, actor Actor, id string, gradingID int64) (SubmissionView, error) {
	v, err := a.SubmissionExcerpt(ctx, actor, id, gradingID)
	if err != nil {
		return v, err
	}
	return v, a.loadLargeInputs(v.Explanation)
}

// SubmissionExcerpt is Submission for pages, which show only the start of a large counterexample. Such a
// counterexample's Input stays empty, unless the problem has a Drawer to describe it; CounterexampleInput reads it.
func (a *App) SubmissionExcerpt(ctx context.Context, actor Actor, id string, gradingID int64) (v SubmissionView, err error) {
	q := a.store.Read(ctx)
	if v.Submission, v.Problem, err = a.submissionFor(q, actor, id); err != nil {
		return v, err
	}
	if v.History, err = q.History(v.Number); err != nil {
		return v, err
	}
	if v.Past = gradingID != 0 && gradingID != v.Grading.ID; v.Past {
		at := slices.IndexFunc(v.History, func(g store.PastGrading) bool { return g.ID == gradingID })
		if at < 0 {
			return v, ErrNotFound
		}
		v.Grading = v.History[at].Grading
	}
	if err := a.fillFindings(q, actor, &v); err != nil {
		return v, err
	}
	if v.Submission = redactOutline(actor, v.Submission); !actor.SeesAll() {
		v.Report, v.Explanation = v.Report.ForStudent(), v.Explanation.ForStudent(v.Problem.Feedback)
		v.Explaining = v.Explaining && v.Problem.Feedback != problem.VerdictOnly
		for i := range v.History {
			v.History[i].FailedTest, v.History[i].Diagnosis = "", ""
		}
	}
	if v.Problem.Drawer == nil {
		return v, nil
	}
	return v, a.loadLargeInputs(v.Explanation)
}

// fillFindings reads the job before the report, since the job goes when the report comes.
func (a *App) fillFindings(q store.Queries, actor Actor, v *SubmissionView) error {
	pending, err := q.GradingJob(v.Grading.ID)
	if _, err := found(err); err != nil {
		return err
	}
	if v.Progress, err = progressOf(q, actor, pending); err != nil {
		return err
	}
	if v.Findings, err = q.Findings(v.Grading.ID); err != nil {
		return err
	}
	if v.Report.Verdict != "" {
		v.Status, v.Place = Done, 0
	} else {
		v.Report = a.live.progress(pending.Ticket)
		if v.Status == Done {
			v.Status = Queued
		}
	}
	v.Report.Language, v.Grading.Verdict, v.Grading.Score = v.Language, v.Report.Verdict, v.Report.Score
	return nil
}

func progressOf(q store.Queries, actor Actor, j store.Job) (Progress, error) {
	switch {
	case j.State == store.Queued:
		place, err := q.PlaceInQueue(j.JobID)
		return Progress{Status: Queued, Place: max(1, place)}, err
	case j.State == store.Running:
		return Progress{Status: Running}, nil
	case j.State == store.Failed && actor.SeesAll():
		return Progress{Status: Done, JudgeFailure: j.LastError, RetryID: j.PublicID}, nil
	default:
		return Progress{Status: Done}, nil
	}
}

// Source is the program as it was submitted.
func (a *App) Source(ctx context.Context, actor Actor, submissionID string) (program.Source, error) {
	q := a.store.Read(ctx)
	submission, _, err := a.submissionFor(q, actor, submissionID)
	if err != nil {
		return program.Source{}, err
	}
	return q.Source(submission.SourceID)
}

// Submissions lists one page, and gives the filter's Before for the next, or "" after the last. Whatever the
// filter says, a student gets only their own.
func (a *App) Submissions(ctx context.Context, actor Actor, filter SubmissionFilter) (page []Submission, next string, err error) {
	q := a.store.Read(ctx)
	problems, err := a.visibleProblems(q, actor)
	if err != nil {
		return nil, "", err
	}
	if !actor.SeesAll() {
		filter.UserID, filter.Diagnosis, filter.StudentsOnly, filter.ProblemIDs = actor.ID, "", false, []string{}
		for _, p := range problems {
			filter.ProblemIDs = append(filter.ProblemIDs, p.ID)
		}
	}
	size := DefaultPageSize
	if filter.Limit > 0 {
		size = min(filter.Limit, MaxPageSize)
	}
	filter.Limit = size + 1
	page, err = q.Submissions(filter)
	if len(page) > size {
		page, next = page[:size], page[size-1].ID
	}
	for i := range page {
		page[i] = redactOutline(actor, page[i])
	}
	return page, next, err
}

func counterexamples(e *report.Explanation) []*report.Counterexample {
	if e == nil {
		return nil
	}
	return slices.DeleteFunc([]*report.Counterexample{e.Counterexample, e.FromHidden}, func(c *report.Counterexample) bool { return c == nil })
}

// storeLargeInputs moves them out of the database. Many students fail on the same one, which is then kept once.
func (a *App) storeLargeInputs(e *report.Explanation) (err error) {
	for _, c := range counterexamples(e) {
		if len(c.Input) > report.MaxExcerptBytes {
			if c.InputHash, err = a.files.Put([]byte(c.Input)); err != nil {
				return err
			}
			c.Input = ""
		}
	}
	return nil
}

func (a *App) loadLargeInputs(e *report.Explanation) error {
	var failure error
	for _, c := range counterexamples(e) {
		if c.InputHash != "" && c.Input == "" {
			input, err := a.readText(c.InputHash)
			c.Input, failure = input, errors.Join(failure, err)
		}
	}
	return failure
}

// CounterexampleInput opens the whole input of a counterexample that SubmissionExcerpt gave.
func (a *App) CounterexampleInput(c report.Counterexample) (io.ReadCloser, error) {
	if c.InputHash == "" {
		return io.NopCloser(strings.NewReader(c.Input)), nil
	}
	return a.files.Open(c.InputHash)
}

// CounterexampleToTry is CounterexampleInput as text. It refuses an input that is too large for Try.
func (a *App) CounterexampleToTry(c report.Counterexample) (string, error) {
	input, err := a.CounterexampleInput(c)
	if err != nil {
		return "", err
	}
	defer input.Close()
	head, err := io.ReadAll(io.LimitReader(input, maxTrialInputBytes+1))
	if len(head) > maxTrialInputBytes {
		return "", message.New("try.counterexample-too-large", "LimitMiB", maxTrialInputBytes>>20)
	}
	return string(head), err
}

// readText holds a stored file in memory only once, which converting readFile's bytes would not.
func (a *App) readText(hash blob.Hash) (string, error) {
	file, err := a.files.Open(hash)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		text.Grow(int(info.Size()))
	}
	_, err = io.Copy(&text, file)
	return text.String(), err
}

func (a *App) readFile(hash blob.Hash) ([]byte, error) {
	path, err := a.files.Path(context.Background(), hash)
	if err != nil {
		return nil, err
	}
	return problem.File{Path: path}.Bytes()
}
