package main

import (
	"context"
	"database/sql" //nolint:depguard // See addWorkInBulk.
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/google/uuid"

	"judge/internal/app"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/service/authoring"
	"judge/internal/value/marking"
)

const (
	bigAssignments      = 20
	bigProblemsEach     = 5
	bigSections         = 10
	studentsPerExtended = 50
)

// addProblem makes one with a test, since a problem without any cannot be assigned.
func (s *server) addProblem(ctx context.Context, title string) (string, error) {
	id, err := s.Authoring.CreateProblem(ctx, access.Operator, authoring.NewProblem{Name: title})
	if err == nil {
		_, err = s.Authoring.AddTest(ctx, access.Operator, id, authoring.NewTest{}, bundle.TextUpload("", "1\n"), new(bundle.TextUpload("", "1\n")))
	}
	return id, err
}

// fillBigClass stores a whole term of weekly assignments, which ended a week ago, and gives their ids.
func (s *server) fillBigClass(ctx context.Context, students int) (assignmentIDs []string, err error) {
	const week = 7 * 24 * time.Hour
	start := time.Now().Add(-(bigAssignments + 1) * week).Truncate(time.Hour)
	for i := range bigAssignments {
		opens := start.Add(time.Duration(i) * week)
		a := store.Assignment{Title: fmt.Sprint("Week ", i+1), DeadlinePolicy: marking.DeadlinePolicy{Opens: opens, Due: opens.Add(week * 6 / 7), Closes: opens.Add(week), PenaltyPercent: 10}}
		for range bigProblemsEach {
			id, err := s.addProblem(ctx, fmt.Sprintf("Problem %d.%d", i+1, len(a.Problems)+1))
			if err != nil {
				return nil, err
			}
			a.Problems = append(a.Problems, store.AssignedProblem{ProblemID: id, Points: 10})
		}
		id, err := s.Courses.SaveAssignment(ctx, access.Operator, a)
		if err != nil {
			return nil, err
		}
		assignmentIDs = append(assignmentIDs, id)
	}
	path := filepath.Join(s.dir, app.DatabaseName)
	source, err := addBigClass(ctx, path, students, start)
	if err != nil {
		return nil, err
	}
	return assignmentIDs, addWorkInBulk(ctx, path, source)
}

// addBigClass enrols the students, and stores the one source that they all hand in.
func addBigClass(ctx context.Context, path string, students int, start time.Time) (source int64, err error) {
	database, err := store.Open(ctx, path)
	if err != nil {
		return 0, err
	}
	defer database.Close()
	given := []string{"Ada", "Chloé", "Diego", "Hana", "Ivan", "Jun", "Leila", "Mateo", "Noor", "Priya", "Sam"}
	family := []string{"Adeyemi", "Becker", "Chen", "Díaz", "Fischer", "García", "Haddad", "Ito", "Kim", "Müller", "Nguyen", "Park", "Singh"}
	err = database.Write(ctx, func(all store.Queries) (err error) {
		q := all.In(store.FirstCourse)
		source, err = q.AddSource(example("accepted/linked.c", "c"))
		sections := make([]string, bigSections)
		for i := range sections {
			sections[i] = uuid.NewString()
			err = errors.Join(err, q.SaveSection(store.Section{ID: sections[i], Name: fmt.Sprintf("%02d", i+1)}))
		}
		for i := range students {
			number, familyName := strconv.Itoa(20270000+i), family[i%len(family)]
			err = errors.Join(err, q.SaveUser(store.User{
				Account: store.Account{
					ID: uuid.NewString(), Name: "s" + number, FullName: given[i%len(given)] + " " + familyName, FamilyName: familyName,
					StudentNumber: number, Email: number + "@example.edu", CreatedAt: start,
				},
				Enrolment: store.Enrolment{Role: store.Student, Active: true, SectionID: sections[i%bigSections]},
			}, start))
		}
		return err
	})
	return source, err
}

// addWorkInBulk gives every student three graded submissions to every assigned problem, at random times while it is open,
// so that a student's rows lie scattered as a real term's do. It writes the tables directly and leaves out the reports,
// which no mark needs, because the store would take many minutes over a million submissions.
func addWorkInBulk(ctx context.Context, path string, source int64) error {
	database, err := sql.Open("sqlite3", path+"?_synchronous=OFF&_cache_size=-400000")
	if err != nil {
		return err
	}
	defer database.Close()
	_, err = database.ExecContext(ctx, fmt.Sprintf(`BEGIN;
		CREATE TEMP TABLE work AS
			SELECT e.course_id, e.user_id, ap.problem_id, ap.assignment_id, p.version, abs(random()) %% 3 = 0 AS accepted,
				a.opens_at + abs(random()) %% (a.closes_at - a.opens_at) AS received_at
			FROM enrolments e, assignment_problems ap, json_each('[1, 2, 3]')
			JOIN assignments a ON a.id = ap.assignment_id JOIN problems p ON p.id = ap.problem_id
			WHERE e.role = 'student' ORDER BY received_at;
		INSERT INTO submissions (number, id, course_id, user_id, problem_id, assignment_id, first_assignment_id, source_id, language, received_at, grading_id)
			SELECT rowid, lower(hex(randomblob(18))), course_id, user_id, problem_id, assignment_id, assignment_id, %d, 'c', received_at, rowid FROM work;
		INSERT INTO gradings (id, submission, version, verdict, score, current_at)
			SELECT rowid, rowid, version, iif(accepted, 'AC', 'WA'), iif(accepted, 100, 0), received_at FROM work;
		INSERT INTO revisions (user_id, problem_id, value) SELECT user_id, problem_id, 2 * count(*) FROM work GROUP BY 1, 2;
		INSERT INTO extensions (assignment_id, user_id, due_at)
			SELECT a.id, e.user_id, a.closes_at FROM assignments a, enrolments e WHERE e.role = 'student' AND (a.rowid + e.rowid) %% %d = 0;
		COMMIT`, source, studentsPerExtended))
	return err
}
