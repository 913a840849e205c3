package web

import (
	"cmp"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/exam"
	"judge/internal/service/gradebook"
	"judge/internal/value/marking"
)

type homeView struct {
	Marks gradebook.Book
	Exams []exam.View
	// Unread are the submissions with feedback that is new to the user.
	Unread  []store.Submission
	Joining joining
	Now     time.Time
}

// homeGroup is an assignment with the user's cells in it, or the practice problems.
type homeGroup struct {
	Cells []gradebook.Cell
	// Exam is nil unless the assignment is one.
	Exam *exam.View
}

// Unstarted reports whether the group is an exam that has nothing to show until the student starts it.
func (g homeGroup) Unstarted() bool {
	return g.Exam != nil && g.Exam.State == marking.NotStarted && !slices.ContainsFunc(g.Cells, func(c gradebook.Cell) bool { return !c.Withheld || c.Earned() > 0 || c.Override != nil })
}

// Groups are by deadline, with the practice problems last. An exam that is waiting to be started goes first.
func (v homeView) Groups() (groups []homeGroup) {
	for i, cell := range v.Marks.Rows[0].Cells {
		if i == 0 || cell.Assignment != groups[len(groups)-1].Cells[0].Assignment {
			groups = append(groups, homeGroup{})
		}
		group := &groups[len(groups)-1]
		group.Cells = append(group.Cells, cell)
		if at := slices.IndexFunc(v.Exams, func(e exam.View) bool { return e.ID == cell.AssignmentID() }); at >= 0 {
			group.Exam = &v.Exams[at]
		}
	}
	waiting := slices.DeleteFunc(slices.Clone(groups), func(g homeGroup) bool { return !g.Unstarted() })
	return append(waiting, slices.DeleteFunc(groups, homeGroup.Unstarted)...)
}

func (s *Server) homePage(c echo.Context) error {
	view := homeView{Now: s.app.Now()}
	var marksErr, examsErr, unreadErr, err error
	view.Marks, marksErr = s.app.Gradebook.Marks(ctxOf(c), actorOf(c), actorOf(c).ID)
	view.Exams, examsErr = s.app.Exams.List(ctxOf(c), actorOf(c))
	view.Unread, unreadErr = s.app.Reviews.Unread(ctxOf(c), actorOf(c))
	view.Joining, err = s.joining(c)
	return render(s, c, "home", view, cmp.Or(marksErr, examsErr, unreadErr, err))
}
