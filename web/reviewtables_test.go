package web

import (
	"fmt"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/review"
)

func init() {
	const task, work = "/marking/:assignment/:problem", "/submissions/:submission"
	for route, allowed := range map[string]string{
		"GET /marking": allStaff, "GET /marking/requests": allStaff, "GET " + task: allStaff, "GET " + task + "/next": allStaff, "GET " + task + "/marks.csv": allStaff,
		"GET " + task + "/rubric": teaching, "POST " + task + "/rubric": teaching, "POST " + task + "/rubric/delete": teaching,
		"POST " + task + "/release": teaching, "POST " + task + "/split": teaching,
		"GET " + work + "/review": allStaff, "POST " + work + "/mark": allStaff, "POST " + work + "/comments": allStaff,
		"POST " + work + "/comments/:comment": allStaff, "POST " + work + "/release": allStaff,
		"POST " + work + "/threads/:thread": ownWork, "POST " + work + "/regrade": ownerOnly, "GET /api/v1" + work + "/review": ownWork,
	} {
		whoMay[route] = allowed
	}
	morePaths = append(morePaths, func(t *testing.T, judge *apptest.Judge, people map[string]apptest.Account) []string {
		r := &room{Judge: judge, t: t}
		key := r.markedTask()
		// Practice has no rubric, so an assistant may release its comments.
		practice := r.handIn(people["O"], r.practiceProblem(), accepted, anySource)
		thread := r.comment(people["A"], practice, "Tidy")
		r.must(judge.Reviews.ReleaseComments(t.Context(), people["A"].Actor, practice))
		comment := apptest.Must(judge.Reviews.Feedback(t.Context(), people["A"].Actor, practice)).Threads[0].Newest().ID
		return []string{
			task, taskPath(key), ":submission/comments/:comment", fmt.Sprint(practice, "/comments/", comment),
			":submission/threads/:thread", fmt.Sprint(practice, "/threads/", thread),
		}
	})

	// onTask and onWork give the case of a form on a page of a task, or of a submission that has one released comment.
	onTask := func(page, action string) func(*room) func() tab {
		return func(r *room) func() tab {
			key := r.markedTask()
			r.handIn(r.User("ann", store.Student), key.ProblemID, accepted, anySource)
			return onPage(taskPath(key)+page, taskPath(key)+action)(r)
		}
	}
	onWork := func(action string) func(*room) func() tab {
		return func(r *room) func() tab {
			id := r.handIn(r.User("ann", store.Student), r.markedTask().ProblemID, accepted, anySource)
			r.comment(r.teacher.who, id, "First")
			r.must(r.Reviews.ReleaseComments(r.t.Context(), r.teacher.who.Actor, id))
			r.comment(r.teacher.who, id, "Second")
			return onPage(deskPath(id), "/submissions/"+id+action)(r)
		}
	}
	const prose = "Read\n  <b>this</b>"
	formCases[task+"/rubric"] = formCase{prepare: onTask("/rubric", "/rubric"), typed: []string{"name-new0", "<No> tests", "points-new0", "-1.5"}, meanwhile: inAnotherTab("points-1", "-3")}
	formCases[task+"/rubric/delete"] = formCase{prepare: onTask("/rubric", "/rubric/delete"), chosen: []string{"sure", "on"}, meanwhile: func(r *room, _ func() tab) {
		// With no points, it leaves nothing for a preview to show.
		id := apptest.Must(r.Reviews.Next(r.t.Context(), r.teacher.who.Actor, apptest.Must(r.Reviews.Tasks(r.t.Context(), access.Operator))[0].RubricKey, "", review.Filter{}))
		r.mark(r.teacher.who, id, "adjustment", "-10")
	}}
	formCases[task+"/release"] = formCase{prepare: onTask("", "/release")}
	formCases[task+"/split"] = formCase{prepare: func(r *room) func() tab {
		open := onTask("", "/split")(r)
		return func() tab { return open().with("among", r.teacher.who.ID) }
	}}
	formCases[work+"/mark"] = formCase{prepare: onWork("/mark"), typed: []string{"note", prose, "item-1", "on", "adjustment", "-0.5"}, meanwhile: inAnotherTab("item-2", "on")}
	formCases[work+"/comments"] = formCase{prepare: onWork("/comments"), typed: []string{"comment", prose, "first", "1"}}
	formCases[work+"/comments/:comment"] = formCase{prepare: onWork("/comments/1"), typed: []string{"edit-1", prose}, meanwhile: inAnotherTab("edit-1", "Other")}
	formCases[work+"/release"] = formCase{prepare: onWork("/release")}
	formCases[work+"/threads/:thread"] = formCase{prepare: onWork("/threads/1"), typed: []string{"reply-1", prose}, meanwhile: inAnotherTab("reply-1", "Other")}
	formCases[work+"/regrade"] = formCase{typed: []string{"regrade", prose}, prepare: func(r *room) func() tab {
		// The trials send every form as the room's teacher, who therefore becomes a student.
		key, colleague, student := r.markedTask(), r.User("colleague", store.Instructor), r.teacher.who
		student.Role = store.Student
		apptest.Must(r.Courses.SavePerson(apptest.Agreeing(r.t), access.Operator, student.User))
		r.must(r.Reviews.Release(r.t.Context(), colleague.Actor, key, true))
		page := "/submissions/" + r.handIn(student, key.ProblemID, accepted, anySource)
		return func() tab {
			// A request takes the place of its form, which only a newer submission has again.
			if strings.Contains(r.teacher.get(page).body, `id="thread-`) {
				page = "/submissions/" + r.handIn(student, key.ProblemID, accepted, anySource)
			}
			return r.form(page, page+"/regrade")
		}
	}}
}
