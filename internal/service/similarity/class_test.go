package similarity_test

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/similarity"
)

// class is a judge with an instructor, and six students whose programs are their own.
type class struct {
	*apptest.Judge
	t  *testing.T
	db *store.Store
	// teacher, in their course, checks the problem.
	teacher access.Actor
	problem string
	ids     map[string]string
}

func newClass(t *testing.T) *class {
	t.Parallel()
	c := &class{Judge: apptest.Start(t, app.Config{}), t: t, problem: "expansion", ids: map[string]string{}}
	c.db = apptest.Must(store.Open(t.Context(), filepath.Join(c.Dir, app.DatabaseName)))
	t.Cleanup(func() { c.must(c.db.Close()) })
	c.teacher = c.enrol(store.FirstCourse, "teacher", store.Instructor)
	c.add(apptest.Bystanders(6)...)
	return c
}

func (c *class) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *class) write(change func(store.Queries) error) {
	c.t.Helper()
	c.must(c.db.Write(c.t.Context(), change))
}

// enrol makes an account with no password, since hashing one is slow.
func (c *class) enrol(courseID int64, name string, role store.Role) access.Actor {
	c.ids[name] = cmp.Or(c.ids[name], name)
	user := store.User{Account: store.Account{ID: c.ids[name], Name: name, CreatedAt: c.Now()}, Enrolment: store.Enrolment{CourseID: courseID, Role: role, Active: true}}
	c.write(func(q store.Queries) error { return q.In(courseID).SaveUser(user, c.Now()) })
	return access.Actor{User: user}
}

// add hands in to the teacher's course and problem.
func (c *class) add(submissions ...apptest.HandedIn) {
	for i := range submissions {
		submissions[i].CourseID, submissions[i].ProblemID = c.teacher.CourseID, c.problem
	}
	maps.Copy(c.ids, c.HandIn(submissions...))
}

// hand takes alternating names and C programs.
func (c *class) hand(namesAndTexts ...string) {
	var submissions []apptest.HandedIn
	for pair := range slices.Chunk(namesAndTexts, 2) {
		submissions = append(submissions, apptest.HandedIn{Name: pair[0], Source: apptest.InC(pair[1])})
	}
	c.add(submissions...)
}

func (c *class) report(actor access.Actor, filter similarity.Filter) similarity.Report {
	return apptest.Must(c.Similarity.Report(c.t.Context(), actor, c.problem, filter))
}

func (c *class) result() *similarity.Result { return c.report(c.teacher, similarity.Filter{}).Result }

func (c *class) check() *similarity.Result {
	c.t.Helper()
	c.CheckSimilarity(c.teacher, c.problem)
	report := c.report(c.teacher, similarity.Filter{})
	if !report.Failure.IsZero() {
		c.t.Fatalf("the check failed: %v", report.Failure)
	}
	return report.Result
}

func (c *class) pair(a, b string) store.StudentPair { return store.PairOf(c.ids[a], c.ids[b]) }

func (c *class) evidence(a, b string) similarity.Evidence {
	c.t.Helper()
	evidence, err := c.Similarity.Evidence(c.t.Context(), c.teacher, c.problem, c.pair(a, b))
	c.must(err)
	return evidence
}

func (c *class) dismiss(a, b, note string) {
	c.t.Helper()
	c.must(c.Similarity.Dismiss(c.t.Context(), c.teacher, c.problem, c.pair(a, b), note))
}

// log is the teacher's course's, in English.
func (c *class) log() (text string) {
	for _, e := range apptest.Must(c.db.Read(c.t.Context()).In(c.teacher.CourseID).LogEntries(0, 100)) {
		text += e.UserName + ": " + e.Entry.Error() + "\n"
	}
	return text
}

// namesOf writes works as in ann+bob, with ? for one that is closed.
func namesOf(works ...similarity.Work) string {
	var names []string
	for _, w := range works {
		names = append(names, cmp.Or(w.Student.Name, "?"))
	}
	return strings.Join(names, "+")
}

func (c *class) expectStandingOut(r *similarity.Result, want ...string) {
	c.t.Helper()
	var got []string
	for _, p := range r.Pairs {
		if p.StandsOut {
			got = append(got, namesOf(p.A, p.B))
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		c.t.Errorf("the pairs that stand out are %q, want %q", got, want)
	}
}

func (c *class) expectGroups(r *similarity.Result, want ...string) {
	c.t.Helper()
	var got []string
	for _, g := range r.Groups {
		got = append(got, namesOf(g.Members...))
	}
	if !slices.Equal(got, want) {
		c.t.Errorf("the groups are %q, want %q", got, want)
	}
}

func (c *class) expectRefusal(err error, id string) {
	c.t.Helper()
	if refusal, _ := errors.AsType[message.Message](err); refusal.ID != id {
		c.t.Errorf("got the error %v, want the refusal %s", err, id)
	}
}

// written is a made-up program of 36 lines.
func written(seed int) string { return apptest.Functions(seed, 3) }
