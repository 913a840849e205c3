package web

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"judge/internal/core/store"
	"judge/internal/service/course"
)

// courseList is a user's courses, the latest first.
type courseList []store.Membership

// Running are those that have not ended.
func (l courseList) Running() courseList {
	return slices.DeleteFunc(slices.Clone(l), func(m store.Membership) bool { return m.Ended })
}

// ByState gives the Running ones, and then the others.
func (l courseList) ByState() []courseList {
	return []courseList{l.Running(), slices.DeleteFunc(slices.Clone(l), func(m store.Membership) bool { return !m.Ended })}
}

// Taught are those in which the user is an instructor.
func (l courseList) Taught() courseList {
	return slices.DeleteFunc(slices.Clone(l), func(m store.Membership) bool { return m.Role != store.Instructor })
}

// OfToken is the course that an API token belongs to, or nil if the user has left it.
func (l courseList) OfToken(token store.Token) *store.Membership {
	for _, m := range l {
		if m.CourseID == token.CourseID {
			return &m
		}
	}
	return nil
}

func (s *Server) coursesPage(c echo.Context) error {
	courses, err := s.app.Accounts.Courses(ctxOf(c), actorOf(c))
	return render(s, c, "courses", courseList(courses), err)
}

type switchCourseForm struct {
	ID string `form:"to"`
}

func (s *Server) switchCourse(c echo.Context, form switchCourseForm) error {
	if err := s.enterCourse(c, form.ID); err != nil {
		return err
	}
	return redirectOnSuccess(c, s.app.Accounts.StayInCourse(ctxOf(c), actorOf(c)), "/")
}

type newCourseForm struct {
	Course  courseForm
	BuiltIn checkbox `form:"built-in"`
}

func (s *Server) newCoursePage(c echo.Context) error {
	return render(s, c, "new-course", struct{}{}, nil)
}

func (s *Server) createCourse(c echo.Context, form newCourseForm) error {
	id, err := s.app.Courses.Create(ctxOf(c), actorOf(c), course.Details(form.Course), bool(form.BuiltIn))
	return redirectOnSuccess(c, err, addressInCourse("/?done=course-created", id))
}

type apiCourse struct {
	ID    int64      `json:"id"`
	Name  string     `json:"name"`
	Role  store.Role `json:"role"`
	Ended bool       `json:"ended"`
	// Current marks the one that the request is in.
	Current bool `json:"current"`
}

type apiCourseList struct {
	Courses []apiCourse `json:"courses"`
}

func (s *Server) apiCourses(c echo.Context) error {
	courses, err := s.app.Accounts.Courses(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	var list apiCourseList
	for _, m := range courses {
		list.Courses = append(list.Courses, apiCourse{ID: m.CourseID, Name: m.CourseName, Role: m.Role, Ended: m.Ended, Current: m.CourseID == actorOf(c).CourseID})
	}
	return c.JSON(http.StatusOK, list)
}

// placeAmongCourses gives the frame the user's other courses. In an ended course it shows an instructor the pages of an
// assistant, who sees everything and is offered no change, unless a refused form has to be shown again.
func (s *Server) placeAmongCourses(c echo.Context, f *frame) (err error) {
	if f.Instructs = f.Actor.Teaches(); f.Instructs && f.Course.Ended() && !sentFormOf(c).again {
		f.Actor.Role = store.Assistant
	}
	if f.Actor.InSeveral {
		f.Here = addressInCourse(f.Here, f.Actor.CourseID)
		f.Courses, err = s.app.Accounts.Courses(ctxOf(c), f.Actor)
	}
	return err
}
