package web

import (
	"cmp"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/service/course"
)

func (s *Server) coursePage(c echo.Context) error {
	stakes, err := s.app.Courses.Stakes(ctxOf(c), actorOf(c))
	return render(s, c, "course", stakes, err)
}

type nextTermForm struct {
	Course   courseForm
	FirstDay string   `form:"first-day"`
	Staff    checkbox `form:"staff"`
	Sections checkbox `form:"sections"`
	Preview  checkbox `form:"preview"`
}

func (f nextTermForm) nextTerm() course.NextTerm {
	return course.NextTerm{Details: course.Details(f.Course), FirstDay: f.FirstDay, Staff: bool(f.Staff), Sections: bool(f.Sections)}
}

type nextTermView struct {
	course.TermPlan
	locale message.Locale
}

// Day writes a time with its weekday, since a term is planned by weekdays.
func (v nextTermView) Day(t time.Time, zone *time.Location) string {
	t = t.In(zone)
	return v.locale.Text(message.New("term.day", "Weekday", message.New("weekday."+t.Weekday().String()), "Time", t.Format(v.locale.Text(message.New("format.time")))))
}

func (s *Server) showNextTerm(c echo.Context, next *course.NextTerm) error {
	plan, err := s.app.Courses.PlanNextTerm(ctxOf(c), actorOf(c), next)
	return render(s, c, "next-term", nextTermView{plan, localeOf(c)}, err)
}

func (s *Server) nextTermPage(c echo.Context) error { return s.showNextTerm(c, nil) }

func (s *Server) startNextTerm(c echo.Context, form nextTermForm) error {
	if form.Preview {
		return showAgain(c, http.StatusOK, message.Message{}, func(c echo.Context) error { return s.showNextTerm(c, new(form.nextTerm())) })
	}
	id, err := s.app.Courses.StartNextTerm(ctxOf(c), actorOf(c), form.nextTerm())
	return redirectOnSuccess(c, err, addressInCourse("/?done=term-started", id))
}

func (s *Server) endCourse(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Courses.End(ctxOf(c), actorOf(c)), "/course?done=course-ended")
}

func (s *Server) reopenCourse(c echo.Context) error {
	return redirectOnSuccess(c, s.app.Courses.Reopen(ctxOf(c), actorOf(c)), "/course?done=course-reopened")
}

func (s *Server) exportCourse(c echo.Context) error {
	details, err := s.app.Courses.Summary(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	return s.app.Archives.Write(ctxOf(c), actorOf(c), localeOf(c), download(c, cmp.Or(details.Name, "course")+".zip", "application/zip"))
}

type eraseForm struct {
	Name string `form:"confirmation"`
}

func (s *Server) eraseCourse(c echo.Context, form eraseForm) error {
	erased, err := s.app.Courses.Erase(ctxOf(c), actorOf(c), form.Name)
	if erased.Lingers {
		return redirectOnSuccess(c, err, addressInCourse("/?done=erased-with-traces", erased.NextCourseID))
	}
	return redirectOnSuccess(c, err, addressInCourse("/?done=erased", erased.NextCourseID))
}
