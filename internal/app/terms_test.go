package app_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/blob"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/judging/expansion"
	"judge/internal/service/course"
	"judge/internal/service/statements"
	"judge/internal/value/problem"
)

// filesOfZip has the text of each file by its name. Of a zip within, it has only the name.
func filesOfZip(content []byte) map[string]string {
	files := map[string]string{}
	for _, file := range apptest.Must(zip.NewReader(bytes.NewReader(content), int64(len(content)))).File {
		if files[file.Name] = ""; !strings.HasSuffix(file.Name, ".zip") {
			files[file.Name] = string(apptest.Must(io.ReadAll(apptest.Must(file.Open()))))
		}
	}
	return files
}

func (c *twoCourses) nextTermOf(t *testing.T, who apptest.Account, next course.NextTerm) access.Actor {
	opens := apptest.Must(c.Courses.Assignment(t.Context(), who.Actor, c.assignment)).Opens
	next.Details, next.FirstDay = course.Details{Name: "Next", TimeZone: "UTC"}, opens.UTC().AddDate(0, 0, 182).Format(time.DateOnly)
	apptest.Must(c.Courses.StartNextTerm(t.Context(), who.Actor, next))
	return apptest.Must(c.Accounts.SessionActor(t.Context(), who.Session))
}

func TestNextTermCopiesTheCourseAndNothingOfItsStudents(t *testing.T) {
	c, ctx := newTwoCourses(t), t.Context()
	old := apptest.Must(c.Courses.Assignment(ctx, c.instructor.Actor, c.assignment))
	old.Exam = &store.Exam{Minutes: 50, AccessCode: "OLD", Ranking: store.ByICPC}
	old.SectionDates = map[string]store.Dates{ofCourse + "-section": {Opens: old.Opens, Due: old.Due.Add(time.Hour), Closes: old.Due.Add(time.Hour)}}
	c.arrange(t, store.FirstCourse, func(q store.CourseQueries) error {
		check(t, q.SetExtension(old.ID, c.student.ID, old.Due.AddDate(0, 0, 1)))
		check(t, q.SaveSitting(store.Sitting{AssignmentID: old.ID, UserID: c.leaver.ID, Started: old.Opens}))
		check(t, q.SaveProblem(apptest.Must(q.In(c.secondCourse).Problem(secondProblem))))
		return q.SaveAssignment(old)
	})
	read := watch(t, c.Dir)
	before := read()
	teacher := c.nextTermOf(t, c.instructor, course.NextTerm{Staff: true, Sections: true})
	q, copyID := c.db.Read(ctx).In(teacher.CourseID), openProblem+"-2"

	var got []string
	for _, p := range apptest.Must(q.Problems()) {
		got = append(got, fmt.Sprint(p.ID, " ", p.OriginID, " ", p.Owned, " ", p.Published))
	}
	for _, want := range []string{"expansion-2 expansion true true", copyID + " " + openProblem + " true true", draftProblem + "-2 " + draftProblem + " true false", secondProblem + "  false true"} {
		if !slices.Contains(got, want) || len(got) != 6 {
			t.Errorf("the problems are %q, want six with %q", got, want)
		}
	}
	if was, is := apptest.Must(q.Manifest(openProblem, 2)), apptest.Must(q.Manifest(copyID, 1)); !reflect.DeepEqual(was, is) {
		t.Errorf("the copy has the version %+v, want %+v", is, was)
	}
	a, section := apptest.Must(q.Assignments())[0], apptest.Must(q.Sections())[0]
	switch {
	case !a.Due.Equal(old.Due.AddDate(0, 0, 182)) || a.Problems[0].ProblemID != copyID:
		t.Errorf("the assignment is %+v", a)
	case a.SectionDates[section.ID].Due.Sub(a.Due).Round(time.Minute) != time.Hour:
		t.Errorf("the section's dates are %+v", a.SectionDates)
	case a.Exam.Minutes != 50 || a.Exam.AccessCode == "OLD" || a.Exam.AccessCode == "":
		t.Errorf("the exam is %+v", a.Exam)
	}
	if users := apptest.Must(q.Users()); len(users) != 4 {
		t.Errorf("the people are %v, want the four active members of staff", users)
	}
	for _, row := range read().changedSince(before) {
		if strings.Contains(row, c.student.ID) || strings.Contains(row, c.leaver.ID) {
			t.Errorf("copied %.200s", row)
		}
	}

	before = read()
	check(t, c.Authoring.SaveSettings(ctx, teacher, copyID, 0, settingsWith(500, false)))
	apptest.Must(c.Statements.Edit(ctx, teacher, copyID, statements.Edit{Title: "Edited", Text: markdown("Edited")}))
	if was := apptest.Must(c.Problems.Find(ctx, c.instructor.Actor, openProblem)); was.Title != ofProblem || was.Version != 2 {
		t.Errorf("editing the copy left the original as %q, version %d", was.Title, was.Version)
	}
	if changed := read().changedSince(before); slices.ContainsFunc(changed, c.inFirstCourse) {
		t.Errorf("editing the copy changed the first course, in one of %.200q", changed)
	}

	third := apptest.Must(c.Courses.StartNextTerm(ctx, teacher, course.NextTerm{Details: course.Details{Name: "Third", TimeZone: "UTC"}, FirstDay: c.Now().Format(time.DateOnly)}))
	for id, want := range map[string]string{"expansion": "expansion-3", "expansion-2": "expansion-3", secondProblem: secondProblem, "unknown": "unknown"} {
		if got := apptest.Must(c.Courses.ProblemID(ctx, access.OperatorIn(third), id)); got != want {
			t.Errorf("in the third term, %s stands for %s, want %s", id, got, want)
		}
	}
}

// holdExam makes the first course's homework an exam that the student has sat, with extra time and an announcement.
func (c *twoCourses) holdExam(t *testing.T) {
	a := apptest.Must(c.Courses.Assignment(t.Context(), c.instructor.Actor, c.assignment))
	a.Exam = &store.Exam{Minutes: 50, AccessCode: ofStaff}
	c.arrange(t, store.FirstCourse, func(q store.CourseQueries) error {
		check(t, q.SaveAssignment(a))
		check(t, q.SetExtraMinutes(a.ID, c.student.ID, 10))
		check(t, q.SaveSitting(store.Sitting{AssignmentID: a.ID, UserID: c.student.ID, Started: a.Opens, Finished: c.Now()}))
		_, err := q.AddAnnouncement(store.Announcement{AssignmentID: a.ID, AuthorID: c.instructor.ID, At: c.Now(), Text: ofStaff})
		return err
	})
}

func TestAnArchiveHasEveryonesWork(t *testing.T) {
	c := newTwoCourses(t)
	c.holdExam(t)
	check(t, c.Courses.End(t.Context(), c.instructor.Actor))
	var archive bytes.Buffer
	check(t, c.Archives.Write(t.Context(), c.instructor.Actor, message.English, &archive))
	files, folder := filesOfZip(archive.Bytes()), "submissions/"+ofStudent+"/"+openProblem+"/000001"
	for name, part := range map[string]string{
		"grades.csv": ofStudent, "grades.xlsx": "PK", "people.csv": "leaver,,Instructor,,No", "assignments.json": `"text": "` + ofStaff,
		"overrides.csv": ofStudent + ",3", "log.csv": "Ended the course.", "submissions.csv": folder + "," + ofStudent + "," + ofCourse,
		folder + "/source/main.c": ofStudent, folder + "/report.json": `"verdict": "WA"`,
		"submissions/leaver/" + withdrawnProblem + "/000003/source/main.c": ofStaff,
		"problems/expansion.zip": "", "problems/" + draftProblem + ".zip": "",
	} {
		if text, has := files[name]; !has || !strings.Contains(strings.ToLower(text), strings.ToLower(part)) {
			t.Errorf("%s should hold %q, and holds %.400q. The files are %q", name, part, text, slices.Sorted(maps.Keys(files)))
		}
	}
}

// filesHolding searches every byte of the data folder.
func filesHolding(dir, text string) (names []string) {
	folder := os.DirFS(dir)
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && bytes.Contains(apptest.Must(fs.ReadFile(folder, name)), []byte(text)) {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func TestErasingLeavesNoTraceAndSparesOtherCourses(t *testing.T) {
	c, ctx := newTwoCourses(t), t.Context()
	check(t, c.Sharing.Offer(ctx, c.instructor.Actor, openProblem, c.otherInstructor.Name))
	check(t, c.Sharing.Accept(ctx, c.otherInstructor.Actor, openProblem))
	check(t, c.Authoring.Publish(ctx, c.otherInstructor.Actor, openProblem))
	theirs := c.submitWrong(t, c.otherStudent, openProblem, ofSecond, ofSecond)
	c.addProblem(t, store.FirstCourse, "doomed", ofStaff, false)
	apptest.Must(c.Submissions.Submit(ctx, c.student.Actor, expansion.ID, "", sourceWith(ofStudent)))
	running := take(t, c.Judge, false)
	c.holdExam(t)
	database := filepath.Join(c.Dir, app.DatabaseName)
	check(t, store.Snapshot(ctx, database, database+".format-5"))
	erasedTexts := []string{ofStudent, ofStaff, c.student.ID, c.classmate.Name, c.instructor.Name, draftProblem}
	for _, text := range erasedTexts {
		if len(filesHolding(c.Dir, text)) == 0 {
			t.Fatalf("%q is not in the folder to begin with", text)
		}
	}

	_, err := c.Courses.Erase(ctx, c.administrator.Actor, ofCourse)
	refused(t, err, "erase.not-ended")
	check(t, c.Courses.End(ctx, c.administrator.Actor))
	_, err = c.Courses.Erase(ctx, c.administrator.Actor, "another name")
	refused(t, err, "erase.mistyped")
	_, err = c.Courses.Erase(ctx, c.instructor.Actor, ofCourse)
	refused(t, err, "erase.administrator")
	if erased := apptest.Must(c.Courses.Erase(ctx, c.administrator.Actor, " "+ofCourse)); erased != (course.Erased{NextCourseID: 3}) {
		t.Errorf("erasing gave %+v, want a new course and no traces", erased)
	}
	finish(t, c.Judge, running, problem.Accepted)

	old := time.Now().Add(-2 * blob.Grace)
	for _, name := range storedFiles(c.Dir) {
		check(t, os.Chtimes(filepath.Join(c.Dir, name), old, old))
	}
	check(t, c.RemoveUnusedFiles(ctx))
	for _, text := range erasedTexts {
		if names := filesHolding(c.Dir, text); len(names) > 0 {
			t.Errorf("%q is still in %v", text, names)
		}
	}
	for _, hash := range apptest.Must(store.Inspect(ctx, database)) {
		if _, err := os.Stat(filepath.Join(c.Dir, app.FilesName, string(hash))); err != nil {
			t.Errorf("a file that is still needed is gone: %v", err)
		}
	}
	if !apptest.Must(c.Problems.Find(ctx, c.otherInstructor.Actor, openProblem)).Owned {
		t.Error("the shared problem did not pass to the course that uses it")
	}
	apptest.Must(c.Submissions.Find(ctx, c.otherStudent.Actor, theirs, 0))
	apptest.Must(c.Accounts.SessionActor(ctx, c.leaver.Session))
	if eraser := apptest.Must(c.Accounts.SessionActor(ctx, c.administrator.Session)); !eraser.Teaches() || eraser.CourseID != 3 {
		t.Errorf("whoever erased their only course is now %+v", eraser.Enrolment)
	}
	if _, err := c.Accounts.TokenActor(ctx, c.administrator.Token); err == nil {
		t.Error("an API token of the erased course works in another")
	}

	check(t, c.Courses.End(ctx, access.OperatorIn(3)))
	if operator := apptest.Must(c.Courses.Operator(ctx, "", "")); operator.CourseID != c.secondCourse {
		t.Errorf("a command acts in course %d, want the only one that runs", operator.CourseID)
	}
}
