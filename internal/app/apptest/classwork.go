package apptest

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/google/uuid"

	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/judging/expansion"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// HandedIn is a submission that has been judged already. Only Name and Source are needed.
type HandedIn struct {
	// Name is the sign-in name. Someone who is not in the course yet joins it as a student, with FullName and SectionID.
	Name, FullName, SectionID string
	Source                    program.Source
	// CourseID, ProblemID and At are otherwise the first course, the built-in problem, and now.
	CourseID  int64
	ProblemID string
	At        time.Time
	// Wrong, unless nil, makes it a wrong answer with that explanation.
	Wrong *report.Explanation
}

// HandIn stores submissions in one transaction and with no jobs, so that a whole class is quick to make. It returns
// the id of each one's author, by name.
func (j *Judge) HandIn(submissions ...HandedIn) (userIDs map[string]string) {
	j.t.Helper()
	userIDs = map[string]string{}
	j.write(func(q store.Queries) (err error) {
		for i := 0; i < len(submissions) && err == nil; i++ {
			h := submissions[i]
			h.ProblemID, h.At = cmp.Or(h.ProblemID, expansion.ID), cmp.Or(h.At, j.Now())
			userIDs[h.Name], err = h.store(q.In(cmp.Or(h.CourseID, store.FirstCourse)))
		}
		return err
	})
	return userIDs
}

func (h HandedIn) store(q store.CourseQueries) (userID string, err error) {
	account, err := q.AccountNamed(h.Name)
	if !Must(store.Found(err)) {
		account = store.Account{ID: uuid.NewString(), Name: h.Name, FullName: h.FullName, CreatedAt: h.At}
	}
	if _, err = q.User(account.ID); !Must(store.Found(err)) {
		err = q.SaveUser(store.User{Account: account, Enrolment: store.Enrolment{Role: store.Student, SectionID: h.SectionID, Active: true}}, h.At)
	}
	version := Must(q.Problem(h.ProblemID)).Version
	grading := Must(q.AddSubmission(store.Submission{
		ID: uuid.NewString(), UserID: account.ID, ProblemID: h.ProblemID, SourceID: Must(q.AddSource(h.Source)), Language: h.Source.Language, ReceivedAt: h.At,
	}, version))
	if h.Wrong == nil {
		return account.ID, errors.Join(err, q.SaveReport(grading, version, report.Report{Verdict: problem.Accepted, Score: 100}))
	}
	return account.ID, errors.Join(err, q.SaveReport(grading, version, report.Report{Verdict: problem.WrongAnswer}), q.SaveExplanation(grading, h.Wrong))
}

// Functions makes up C functions of 12 lines each. Those of different seeds have little in common.
func Functions(seed, count int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	operand := func() string {
		return pick("total", "size", "step", "cells[step]", "abs(total)", "cells[size / 2]", "(size - step)", "*cells", fmt.Sprint(random.IntN(100)))
	}
	expression := func() string { return operand() + pick(" + ", " - ", " * ", " % ", " & ", " >> ", " ^ ") + operand() }
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "int part%d_%d(int *cells, int size) {\n    int total = 0, step = %s;\n", seed, i, pick("0", "1", "size"))
		for range 7 {
			condition := operand() + pick(" < ", " > ", " == ", " != ") + expression()
			start := pick("", "", "if ("+condition+") ", "while ("+condition+") ", "for (; "+condition+"; step++) ")
			fmt.Fprintf(&text, "    %s%s%s%s;\n", start, pick("total", "step", "cells[step]"), pick(" = ", " += ", " -= ", " |= "), expression())
		}
		text.WriteString("    return total;\n}\n\n")
	}
	return text.String()
}

// Disguised renames the variables of Functions, and changes their layout and comments.
func Disguised(text string) string {
	return "// My own work.\n" + strings.NewReplacer("total", "sum", "step", "k", "cells", "grid", "size", "n", "part", "solve", "    ", "\t", " {\n", "\n{\n").Replace(text)
}

// InC is a program of one file.
func InC(text string) program.Source { return program.SingleFile("main.c", "c", []byte(text)) }

// Bystanders are students who have each written a program of their own, from the seed 1000 upwards.
func Bystanders(count int) (class []HandedIn) {
	for i := range count {
		class = append(class, HandedIn{Name: fmt.Sprint("student", i), Source: InC(Functions(1000+i, 2))})
	}
	return class
}

// CheckSimilarity has a problem checked as the actor, and plays the server's part.
func (j *Judge) CheckSimilarity(actor access.Actor, problemID string) {
	j.t.Helper()
	if err := cmp.Or(j.Similarity.Start(j.t.Context(), actor, problemID), j.Similarity.RunNext(j.t.Context())); err != nil {
		j.t.Fatal(err)
	}
}
