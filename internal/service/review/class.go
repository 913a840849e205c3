package review

import (
	"cmp"
	"slices"

	"judge/internal/core/problemset"
	"judge/internal/core/store"
)

// class is what a Sheet is made from. Its maps are by user id.
type class struct {
	// users are by name. staff are those of them who are, or have been, markers.
	users, staff []store.User
	submissions  map[string][]store.Submission
	marks        map[string]store.ManualMark
	shares       map[string]string
	threads      map[string]store.ThreadCounts
}

func readClass(q store.CourseQueries, key store.RubricKey) (c class, err error) {
	submissions, submissionsErr := q.Submissions(store.SubmissionFilter{ProblemID: key.ProblemID, AssignmentID: key.AssignmentID})
	marks, marksErr := q.ManualMarks(key.For(problemset.Everyone))
	c = class{submissions: map[string][]store.Submission{}, marks: map[string]store.ManualMark{}}
	for _, s := range submissions {
		c.submissions[s.UserID] = append(c.submissions[s.UserID], s)
	}
	hasMarked := map[string]bool{}
	for _, mark := range marks {
		c.marks[mark.Key.UserID], hasMarked[mark.MarkerID] = mark, true
	}
	var sharesErr, threadsErr error
	c.shares, sharesErr = q.Shares(key)
	c.threads, threadsErr = q.ThreadCountsUnder(key)
	c.users, err = q.Users()
	store.SortByName(c.users, func(u store.User) store.Account { return u.Account })
	c.staff = slices.DeleteFunc(slices.Clone(c.users), func(u store.User) bool { return u.Role == store.Student && !hasMarked[u.ID] })
	return c, cmp.Or(submissionsErr, marksErr, sharesErr, threadsErr, err)
}

func (c class) rowOf(t Task, student store.User) (row Row, has bool) {
	own, mark := c.submissions[student.ID], c.marks[student.ID]
	row = Row{Student: t.nameOf(student.Account), Result: t.result(student.ID, mark, own), Threads: c.threads[student.ID], userID: student.ID, sectionID: student.SectionID}
	withID := func(id string) store.Submission {
		if at := slices.IndexFunc(own, func(s store.Submission) bool { return s.ID == id }); at >= 0 {
			return t.redact(own[at])
		}
		return store.Submission{}
	}
	row.Submission, row.toMark = withID(row.Result.MarkedID), withID(cmp.Or(row.Result.ToMarkID, row.Result.MarkedID))
	if row.ToDo() {
		row.Submission = row.toMark
	}
	if !t.Anonymous() {
		row.Login = student.Name
	}
	if row.Marker = c.marker(mark.MarkerID).Account; row.ToDo() {
		// Work that waits for someone who may no longer mark is nobody's, so that it is not overlooked.
		able := slices.DeleteFunc([]store.User{c.marker(c.shares[student.ID]), c.marker(mark.MarkerID)}, func(u store.User) bool { return !t.MayMark(u) })
		row.Marker = cmp.Or(able...).Account
	}
	return row, row.Submission.ID != ""
}

// marker is zero for an id that none of the staff has.
func (c class) marker(id string) store.User {
	if at := slices.IndexFunc(c.staff, func(u store.User) bool { return u.ID == id }); at >= 0 {
		return c.staff[at]
	}
	return store.User{}
}

// redact takes the student's names from a submission, if the rubric is anonymous.
func (t Task) redact(s store.Submission) store.Submission {
	if t.Anonymous() {
		s.UserName, s.FullName = "", ""
	}
	return s
}
