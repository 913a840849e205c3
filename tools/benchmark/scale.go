package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"judge/internal/app"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/judging/expansion"
	"judge/internal/service/submission"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

const (
	termProblems = 10
	termLength   = 100 * 24 * time.Hour
)

var scalePages = []string{
	"/submissions", "/submissions?problem=expansion", "/submissions?verdict=MLE", "/submissions?language=go", "/submissions?mistake=turn-order",
	"/gradebook", "/problems/expansion/class",
}

// scale keeps the class the same, so that a page has as many rows with either number of submissions.
func (b *bench) scale(ctx context.Context) error {
	sizes := []int{10_000, 100_000}
	browsers := make([]*browser, len(sizes))
	for i, size := range sizes {
		s, err := b.newServer(ctx)
		if err != nil {
			return err
		}
		defer s.stop()
		if err := b.fillTerm(ctx, s, size); err != nil {
			return err
		}
		if err := s.start(b.judge, "--jobs", "0"); err != nil {
			return err
		}
		if browsers[i], err = s.signIn(ctx, "instructor", store.Instructor); err != nil {
			return err
		}
	}
	table := [][]string{{"", "Rows", "10,000", "100,000", "Ratio per row", "First view, 10,000", "First view, 100,000"}}
	for _, path := range scalePages {
		rows, first, contenders := make([]int, len(sizes)), make([]time.Duration, len(sizes)), []contender(nil)
		for i, own := range browsers {
			contenders = append(contenders, contender{strconv.Itoa(i), func() error {
				p, err := own.send(ctx, path, nil)
				if rows[i] = max(1, rowsIn(p.body)); first[i] == 0 {
					first[i] = p.took
				}
				if err == nil && p.status != http.StatusOK {
					err = fmt.Errorf("%s gave %d", path, p.status)
				}
				return err
			}})
		}
		m, err := race(3*b.Repeat, pollPause, contenders)
		if err != nil {
			return err
		}
		table = append(table, []string{path, fmt.Sprint(rows[0], ", ", rows[1]), figure(m["0"]), figure(m["1"]),
			ratio(m["1"]/time.Duration(rows[1]), m["0"]/time.Duration(rows[0])), figure(first[0]), figure(first[1])})
	}
	printTable(fmt.Sprintf("Pages of a class of %d with %d problems, by stored submissions", b.Students, termProblems), table)
	return nil
}

// rowsIn counts those of a page's tables, without their headings.
func rowsIn(html string) (rows int) {
	for _, table := range strings.Split(html, "<tbody")[1:] {
		body, _, _ := strings.Cut(table, "</tbody>")
		rows += strings.Count(body, "<tr>")
	}
	return rows
}

// fillTerm stores graded submissions with no run behind them, half of them to the built-in problem.
func (b *bench) fillTerm(ctx context.Context, s *server, submissions int) error {
	start, problems := time.Now().Add(-termLength), []string{expansion.ID}
	for len(problems) < termProblems {
		id, err := s.addProblem(ctx, "Problem")
		if problems = append(problems, id); err != nil {
			return err
		}
	}
	assignments := map[string]string{}
	for _, id := range problems {
		deadlines := marking.DeadlinePolicy{Opens: start, Due: start.Add(termLength * 9 / 10), Closes: start.Add(termLength), PenaltyPercent: 5}
		var err error
		if assignments[id], err = s.Courses.SaveAssignment(ctx, access.Operator, store.Assignment{Title: id, DeadlinePolicy: deadlines, Problems: []store.AssignedProblem{{ProblemID: id, Points: 10}}}); err != nil {
			return err
		}
	}
	database, err := store.Open(ctx, filepath.Join(s.dir, app.DatabaseName))
	if err != nil {
		return err
	}
	defer database.Close()
	dice := rand.New(rand.NewPCG(3, 4))
	return database.Write(ctx, func(all store.Queries) error {
		q := all.In(store.FirstCourse)
		source, err := q.AddSource(example("accepted/linked.c", "c"))
		stored, problemsErr := q.Problems()
		versions, err := map[string]int{}, errors.Join(err, problemsErr)
		for _, p := range stored {
			versions[p.ID] = p.Version
		}
		for i := range b.Students {
			name := "student-" + strconv.Itoa(i)
			err = errors.Join(err, q.SaveUser(store.User{Account: store.Account{ID: name, Name: name, CreatedAt: start}, Enrolment: store.Enrolment{Role: store.Student, Active: true}}, start))
		}
		for i := 0; i < submissions && err == nil; i++ {
			graded := store.Submission{
				ID: uuid.NewString(), UserID: "student-" + strconv.Itoa(dice.IntN(b.Students)), ProblemID: problems[max(0, dice.IntN(2*termProblems)-termProblems)],
				SourceID: source, Language: "c", ReceivedAt: start.Add(termLength / time.Duration(submissions) * time.Duration(i)),
			}
			graded.AssignmentID = assignments[graded.ProblemID]
			// The oldest are the only ones that the filters find, so that a scan would have to read them all.
			err = storeGraded(q, graded, versions[graded.ProblemID], dice, i < 2*submission.DefaultPageSize)
		}
		return err
	})
}

func storeGraded(q store.CourseQueries, submission store.Submission, version int, dice *rand.Rand, rare bool) error {
	graded, diagnosis := report.Report{Verdict: problem.WrongAnswer}, []string{"straight-lines", "jumps-walls", "counts-twice"}[dice.IntN(3)]
	if rare {
		submission.Language, graded.Verdict, diagnosis = "go", problem.MemoryLimit, "turn-order"
	}
	graded.Tests = []report.TestResult{{Number: 1, Name: "test-" + strconv.Itoa(dice.IntN(50)), Verdict: graded.Verdict}}
	if !rare && dice.IntN(3) == 0 {
		graded = report.Report{Verdict: problem.Accepted, Score: 100}
	}
	grading, err := q.AddSubmission(submission, version)
	if err = errors.Join(err, q.SaveReport(grading, version, graded)); err != nil || graded.Verdict == problem.Accepted {
		return err
	}
	return q.SaveExplanation(grading, &report.Explanation{Diagnosis: &report.Diagnosis{ID: diagnosis}})
}
