package app_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/judging/catalog"
	"judge/internal/judging/expansion"
	"judge/internal/service/account"
	"judge/internal/service/authoring"
	"judge/internal/service/rejudge"
	"judge/internal/service/statements"
	"judge/internal/value/job"
	"judge/internal/value/marking"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// Each text in the two courses holds a label that says who may read it, so a leak is a label in the wrong result.
const (
	// ofFirst starts every label of the first course.
	ofFirst = "first-"
	// ofProblem is for every course that has the problem, and ofHidden for their staff.
	ofProblem = ofFirst + "problem"
	ofHidden  = ofFirst + "hidden"
	// ofCourse is for the first course's members, ofStaff for its staff, and ofStudent for them and the student.
	ofCourse  = ofFirst + "course"
	ofStaff   = ofFirst + "staff"
	ofStudent = ofFirst + "student"
	ofSecond  = "second-course"
)

// The problems, besides the built-in one. All but the last are the first course's.
const (
	openProblem      = ofProblem + "-open"
	draftProblem     = ofHidden + "-draft"
	withdrawnProblem = ofHidden + "-withdrawn"
	secondProblem    = ofSecond + "-problem"
)

const (
	examplePath = problem.AcceptedFolder + "/example.c"
	// wrongPath is one of the built-in problem's solutions.
	wrongPath   = problem.WrongFolder + "/turn-order.c"
	pictureName = "picture.png"
	smallBoard  = "1 3 1\n77\n1..\n"
)

// twoCourses is a judge with one of everything in its first course, and a second course that is a stranger to it.
type twoCourses struct {
	*apptest.Judge
	t  *testing.T
	db *store.Store
	// password is that of every account.
	password string

	// The first course's people. The student has done all of its work.
	student, classmate, previewer, assistant, instructor, administrator apptest.Account
	// The second course's people. The leaver was an instructor of the first, was deactivated there, and is a student now.
	leaver, otherStudent, otherAssistant, otherInstructor apptest.Account

	// The ids of the first course's things. The submission is a wrong answer to the open problem.
	assignment, submission, customRun, rejudge, failingInput, failedJob, apiToken string
	// previewed is a test of the open problem that is yet to be saved.
	previewed authoring.NewTest
	marked    markedWork

	// The ids of the second course's things.
	secondCourse                     int64
	otherAssignment, otherSubmission string

	// firstRows is what the data folder held before there was a second course.
	firstRows rows
}

func newTwoCourses(t *testing.T) *twoCourses {
	c := &twoCourses{Judge: apptest.Start(t, app.Config{}), t: t}
	c.db = apptest.Must(store.Open(t.Context(), filepath.Join(c.Dir, app.DatabaseName)))
	t.Cleanup(func() { check(t, c.db.Close()) })
	c.addFirstPeople(t)
	c.addFirstProblems(t)
	c.addFirstWork(t)
	c.addFirstMarking(t)
	c.firstRows = watch(t, c.Dir)()
	c.addSecondCourse(t)
	return c
}

// arrange changes a course through the store, for what no use case does yet.
func (c *twoCourses) arrange(t *testing.T, courseID int64, change func(store.CourseQueries) error) {
	t.Helper()
	check(t, c.db.Write(t.Context(), func(q store.Queries) error { return change(q.In(courseID)) }))
}

// addMember gives the account the administrator's password, since hashing another is slow.
func (c *twoCourses) addMember(t *testing.T, courseID int64, name string, role store.Role) (member apptest.Account) {
	user := store.User{Account: store.Account{ID: uuid.NewString(), Name: name, CreatedAt: c.Now()}, Enrolment: store.Enrolment{Role: role, Active: true}}
	c.arrange(t, courseID, func(q store.CourseQueries) (err error) {
		err = errors.Join(q.SaveUser(user, c.Now()), q.SetPasswordHash(user.ID, apptest.Must(q.PasswordHash(c.administrator.ID))))
		member.Session = apptest.Must(account.StartSession(q.Queries, user.ID, c.Now()))
		return err
	})
	member.Actor = apptest.Must(c.Accounts.SessionActor(t.Context(), member.Session))
	return member
}

// enrol puts an account into a further course, and gives the actor that it is there.
func (c *twoCourses) enrol(t *testing.T, courseID int64, who apptest.Account, role store.Role) apptest.Account {
	who.Enrolment = store.Enrolment{CourseID: courseID, Role: role, Active: true}
	c.arrange(t, courseID, func(q store.CourseQueries) error { return q.SaveUser(who.User, c.Now()) })
	return who
}

// addInvitee adds a student who has no password yet.
func (c *twoCourses) addInvitee(t *testing.T, by apptest.Account, name string) store.User {
	id := apptest.Must(c.Courses.SavePerson(t.Context(), by.Actor, newStudent(name)))
	return apptest.Must(c.Courses.Person(t.Context(), by.Actor, id))
}

func newStudent(name string) store.User {
	return store.User{Account: store.Account{Name: name}, Enrolment: store.Enrolment{Role: store.Student, Active: true}}
}

func (c *twoCourses) addFirstPeople(t *testing.T) {
	ctx := t.Context()
	c.administrator = c.User(ofCourse+"-administrator", store.Instructor)
	c.password = c.administrator.Password
	c.instructor = c.addMember(t, store.FirstCourse, ofCourse+"-instructor", store.Instructor)
	c.assistant = c.addMember(t, store.FirstCourse, ofCourse+"-assistant", store.Assistant)
	c.classmate = c.addMember(t, store.FirstCourse, ofCourse+"-classmate", store.Student)
	c.student = c.addMember(t, store.FirstCourse, ofStudent, store.Student)
	c.leaver = c.addMember(t, store.FirstCourse, "leaver", store.Instructor)
	c.addInvitee(t, c.instructor, ofStaff+"-invitee")

	c.previewer = c.addMember(t, store.FirstCourse, ofCourse+"-previewer", store.Instructor)
	check(t, c.Accounts.Preview(ctx, c.previewer.Actor, true))
	c.previewer.Actor = apptest.Must(c.Accounts.SessionActor(ctx, c.previewer.Session))

	apptest.Must(c.Accounts.NewAPIToken(ctx, c.student.Actor, c.student.Name, ofStudent))
	c.apiToken = apptest.Must(c.Accounts.APITokens(ctx, c.student.Actor))[0].ID
	c.arrange(t, store.FirstCourse, func(q store.CourseQueries) error {
		return errors.Join(q.SaveCourse(store.Course{Name: ofCourse, TimeZone: "UTC", JoinCode: ofStaff}), q.SaveSection(store.Section{ID: ofCourse + "-section", Name: ofCourse}))
	})
}

// addProblem stores one with a sample, a hidden test and an example, and compiles nothing.
func (c *twoCourses) addProblem(t *testing.T, courseID int64, id, hiddenText string, published bool) {
	put := apptest.Must(blob.Open(filepath.Join(c.Dir, app.FilesName))).Put
	file := func(text string) blob.Hash { return apptest.Must(put([]byte(text + "\n"))) }
	manifest := problem.Manifest{
		Kind: problem.CustomKind, Limits: problem.Limits{CPUMillis: 2000, MemoryMiB: 512, OutputMiB: 8},
		Tests: []problem.ManifestTest{
			{Name: "sample", Sample: true, Input: file(id), Answer: file(id)},
			{Name: "secret", Input: file(hiddenText), Answer: file(hiddenText)},
		},
		Examples: []problem.Example{{Program: apptest.Must(catalog.Put(put).Program(program.SingleFile("example.c", "c", []byte(hiddenText)))), Folder: problem.AcceptedFolder}},
	}
	statement := problem.Statement{Texts: []problem.StatementText{markdown(id)}, Files: []blob.File{{Path: pictureName, Hash: file(id)}}}
	c.arrange(t, courseID, func(q store.CourseQueries) error {
		_, err := authoring.AddProblem(q, authoring.NewProblem{ID: id, Publish: published}, id, manifest, statement, message.New("change.created"), c.Now())
		return err
	})
}

func markdown(text string) problem.StatementText {
	return problem.StatementText{Language: "en", Format: problem.Markdown, Source: text}
}

func (c *twoCourses) homework(title string, problemIDs ...string) store.Assignment {
	a := store.Assignment{Title: title, DeadlinePolicy: marking.DeadlinePolicy{Opens: c.Now().Add(-time.Hour), Due: c.Now().Add(24 * time.Hour)}}
	for _, id := range problemIDs {
		a.Problems = append(a.Problems, store.AssignedProblem{ProblemID: id, Points: 10})
	}
	return a
}

func settingsWith(cpuMillis int, hidden bool) authoring.Settings {
	return authoring.Settings{Limits: problem.Limits{CPUMillis: cpuMillis, MemoryMiB: 512, OutputMiB: 8}, Feedback: problem.WithDiagnosis, Hidden: hidden}
}

// addFirstProblems gives the open problem two versions, and two revisions of its statement.
func (c *twoCourses) addFirstProblems(t *testing.T) {
	ctx, instructor := t.Context(), c.instructor.Actor
	c.addProblem(t, store.FirstCourse, openProblem, ofHidden, true)
	c.addProblem(t, store.FirstCourse, withdrawnProblem, ofHidden, true)
	c.addProblem(t, store.FirstCourse, draftProblem, ofHidden, false)
	check(t, c.Authoring.SaveSettings(ctx, instructor, openProblem, 0, settingsWith(1000, false)))
	c.arrange(t, store.FirstCourse, func(q store.CourseQueries) error {
		// The draft gains a reference and a tighter limit, on which the reference has not been tried.
		manifest := apptest.Must(q.Manifest(draftProblem, 1))
		manifest.Reference, manifest.Limits.CPUMillis = &manifest.Examples[0].Program, 1000
		_, err := q.AddVersion(draftProblem, manifest, message.New("change.created"), c.Now())
		return err
	})
	apptest.Must(c.Statements.Edit(ctx, instructor, openProblem, statements.Edit{Title: ofProblem, Text: markdown(ofProblem)}))
	c.previewed = apptest.Must(c.Authoring.PreviewTyped(ctx, instructor, openProblem, ofHidden+" input", ofHidden+" answer")).Tests[0].NewTest

	c.assignment = apptest.Must(c.Courses.SaveAssignment(ctx, instructor, c.homework(ofCourse, openProblem, expansion.ID)))
	unopened := c.homework(ofStaff, openProblem)
	unopened.Opens, unopened.Due = unopened.Due, unopened.Due.Add(time.Hour)
	apptest.Must(c.Courses.SaveAssignment(ctx, instructor, unopened))
}

func sourceWith(text string) program.Source { return program.SingleFile("", "c", []byte(text)) }

// submitAccepted, like the rest of the fixture, plays the worker itself, so that nothing is compiled.
func (c *twoCourses) submitAccepted(t *testing.T, who apptest.Account, problemID, label string) {
	apptest.Must(c.Submissions.Submit(t.Context(), who.Actor, problemID, "", sourceWith(label)))
	finish(t, c.Judge, take(t, c.Judge, false), problem.Accepted)
}

// submitWrong fails the hidden test. The submission gets a counterexample with the label, and a diagnosis.
func (c *twoCourses) submitWrong(t *testing.T, who apptest.Account, problemID, label, staffLabel string) string {
	id := apptest.Must(c.Submissions.Submit(t.Context(), who.Actor, problemID, "", sourceWith(label)))
	failed := report.TestResult{Number: 2, Name: "secret", Verdict: problem.WrongAnswer, Failure: &report.Failure{Input: report.Excerpt{Text: staffLabel}}}
	check(t, c.Queue.Finish(t.Context(), job.Result{Ticket: take(t, c.Judge, false).Ticket, Report: report.Report{Verdict: problem.WrongAnswer, Tests: []report.TestResult{failed}}}))
	c.explainNext(t, label, staffLabel)
	return id
}

// explainNext ends the next background job with a counterexample.
func (c *twoCourses) explainNext(t *testing.T, input, staffLabel string) {
	found := &report.Explanation{
		Counterexample: &report.Counterexample{Verdict: problem.WrongAnswer, Input: input, Evidence: report.Failure{StaffNote: report.Excerpt{Text: staffLabel}}},
		FromHidden:     &report.Counterexample{Verdict: problem.WrongAnswer, Input: staffLabel},
		Diagnosis:      &report.Diagnosis{ID: "overflow"},
		Behaviour:      &report.Behaviour{Fingerprint: staffLabel},
	}
	check(t, c.Queue.Finish(t.Context(), job.Result{Ticket: take(t, c.Judge, true).Ticket, Explanation: found}))
}

// finishedRejudge rejudges a problem that has one submission in the instructor's course, and leaves it undecided.
func (c *twoCourses) finishedRejudge(t *testing.T, by apptest.Account, problemID, reason string) string {
	id := apptest.Must(c.Rejudges.Start(t.Context(), by.Actor, rejudge.Request{ProblemID: problemID, Reason: reason}))
	finish(t, c.Judge, take(t, c.Judge, true), problem.Accepted)
	return id
}

func (c *twoCourses) addFirstWork(t *testing.T) {
	ctx, instructor := t.Context(), c.instructor.Actor
	c.submission = c.submitWrong(t, c.student, openProblem, ofStudent, ofStaff)
	c.rejudge = c.finishedRejudge(t, c.instructor, openProblem, ofStaff)
	check(t, c.Gradebook.SetOverride(ctx, instructor, c.studentsMark(), new(3.0), ofStudent, false))

	c.submitAccepted(t, c.student, withdrawnProblem, ofStudent)
	c.submitAccepted(t, c.leaver, withdrawnProblem, ofStaff)
	check(t, c.Authoring.SaveSettings(ctx, instructor, withdrawnProblem, 0, settingsWith(2000, true)))

	c.submitAccepted(t, c.student, expansion.ID, ofStudent)
	check(t, c.Audits.Challenge(ctx, instructor, expansion.ID))
	c.explainNext(t, smallBoard, ofStaff)
	c.failingInput = apptest.Must(c.Audits.Latest(ctx, instructor, expansion.ID)).FailingInputs[0].ID

	apptest.Must(c.Submissions.SaveDraft(ctx, c.student.Actor, openProblem, store.Draft{Source: program.SingleFile("", "cpp", []byte(ofStudent))}))
	c.customRun = apptest.Must(c.Submissions.StartCustomRun(ctx, c.student.Actor, expansion.ID, sourceWith(ofStudent), []byte(smallBoard)))
	c.failedJob = c.customRun
	c.arrange(t, store.FirstCourse, func(q store.CourseQueries) error {
		j := apptest.Must(q.Job(c.failedJob))
		j.State, j.LastError = store.Failed, ofStaff
		return q.SaveJob(j, time.Time{})
	})

	c.leaver.Active = false
	apptest.Must(c.Courses.SavePerson(ctx, instructor, c.leaver.User))
}

func (c *twoCourses) studentsMark() store.MarkKey {
	return store.MarkKey{UserID: c.student.ID, ProblemID: openProblem, AssignmentID: c.assignment}
}

func (c *twoCourses) addSecondCourse(t *testing.T) {
	c.arrange(t, store.FirstCourse, func(q store.CourseQueries) (err error) {
		c.secondCourse, err = q.AddCourse(store.Course{Name: ofSecond, TimeZone: "UTC", JoinCode: ofSecond})
		return err
	})
	c.otherInstructor = c.addMember(t, c.secondCourse, ofSecond+"-instructor", store.Instructor)
	c.otherAssistant = c.addMember(t, c.secondCourse, ofSecond+"-assistant", store.Assistant)
	c.otherStudent = c.addMember(t, c.secondCourse, ofSecond+"-student", store.Student)
	c.enrol(t, c.secondCourse, c.leaver, store.Student)
	c.leaver.Actor = apptest.Must(c.Accounts.SessionActor(t.Context(), c.leaver.Session))

	c.addProblem(t, c.secondCourse, secondProblem, ofSecond, true)
	c.otherAssignment = apptest.Must(c.Courses.SaveAssignment(t.Context(), c.otherInstructor.Actor, c.homework(ofSecond, secondProblem)))
	c.otherSubmission = c.submitWrong(t, c.otherStudent, secondProblem, ofSecond, ofSecond)
}

// share gives the second course all of the first one's problems, and then work of its own on them.
func (c *twoCourses) share(t *testing.T) {
	for _, p := range apptest.Must(c.Problems.List(t.Context(), access.Operator)) {
		c.arrange(t, c.secondCourse, func(q store.CourseQueries) error { return q.SaveProblem(p.ProblemRow) })
	}
	c.submitWrong(t, c.otherStudent, openProblem, ofSecond, ofSecond)
	c.submitAccepted(t, c.otherStudent, expansion.ID, ofSecond)
}

// openCopy starts a judge on a copy of the data folder. Stored files never change, so they are linked.
func (c *twoCourses) openCopy(t *testing.T) *apptest.Judge {
	dir := t.TempDir()
	check(t, store.Snapshot(t.Context(), filepath.Join(c.Dir, app.DatabaseName), filepath.Join(dir, app.DatabaseName)))
	check(t, os.Mkdir(filepath.Join(dir, app.FilesName), 0o700))
	for _, name := range storedFiles(c.Dir) {
		check(t, os.Link(filepath.Join(c.Dir, name), filepath.Join(dir, name)))
	}
	return apptest.Start(t, app.Config{Dir: dir})
}

// inFirstCourse reports whether a row that was added or removed is the first course's.
func (c *twoCourses) inFirstCourse(row string) bool {
	return c.firstRows[row] || strings.Contains(row, " course_id=1 ") || strings.Contains(row, " owner_id=1 ")
}

// smallPackage needs no program to be run on import.
func smallPackage() (files []bundle.Upload, tree bundle.Tree) {
	var text string
	for name, content := range map[string]string{
		"problem.yaml": "name: Small\nlimits: {time_limit: 1}\n", "problem_statement/problem.md": "Echo.\n", "data/secret/1.in": "1\n", "data/secret/1.ans": "1\n",
	} {
		files, text = append(files, bundle.TextUpload("small/"+name, content)), text+"-- "+name+" --\n"+content
	}
	return files, apptest.Package(text)
}
