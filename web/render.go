package web

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
	"judge/internal/service/exam"
)

// frame is what every page knows.
type frame struct {
	Actor  access.Actor
	Course course.Summary
	// Courses is empty unless the user is in several.
	Courses courseList
	// Instructs is Actor.Teaches, but stays true in an ended course.
	Instructs bool
	Locale    message.Locale
	// Lender owns the page's problem, if that is borrowed. Offers counts the problems that wait for an instructor's answer.
	Lender *store.Holder
	Offers int
	// CSRF and FormID go into each of its forms.
	CSRF, FormID string
	// Route is the pattern that matched, and Here an address to come back to.
	Route, Here string
	// Refusal is why a form was refused, and Done what the last one did.
	Refusal, Done message.Message
	// Changes are those since a form that is shown again was made, and LostFiles names the uploads that it cannot keep.
	Changes   []change
	LostFiles string
	// Kept carries that form through a change of language.
	Kept string
	// ShownOnce marks the answer to a form, such as a new token, that could not be shown again in another language.
	ShownOnce   bool
	JudgeErrors int
	Marking     store.MarkingLoad
	// Bulletin has the announcements that a student's page shows.
	Bulletin bulletinView
	// Exam is the one that the actor is sitting, or nil.
	Exam *exam.View

	form url.Values
}

// page is a frame around one page's own view.
type page[V any] struct {
	frame
	V V
}

// frameQuery is the query parameters that any page takes.
type frameQuery struct {
	// Done names the message that reports what the last form did, and Count is the number in it.
	Done   string      `query:"done"`
	Count  wholeNumber `query:"count"`
	FormID string      `query:"_form"`
}

func (s *Server) newFrame(c echo.Context) (f frame, err error) {
	query, err := bindValues[frameQuery](c, nil)
	if err != nil {
		return f, err
	}
	f = frame{Actor: actorOf(c), Locale: localeOf(c), Route: c.Path(), Here: "/"}
	f.CSRF, f.FormID = s.csrfToken(c), rand.Text()
	if wantsStream(c) {
		// A live page's updates have the page's own id, so that they differ only when there is news.
		f.FormID = cmp.Or(query.FormID, f.FormID)
	}
	if c.Request().Method == http.MethodGet {
		f.Here = c.Request().URL.RequestURI()
	}
	if id := "done." + query.Done; query.Done != "" && message.Known(id) {
		f.Done = message.New(id, "Count", max(0, int(query.Count)))
	}
	if f.Course, err = s.app.Courses.Summary(ctxOf(c), f.Actor); err != nil {
		return f, err
	}
	if err := s.placeAmongCourses(c, &f); err != nil {
		return f, err
	}
	// The bulletin has an end only during a sitting, so no other page reads the syllabus a second time.
	if f.Bulletin, err = s.bulletinOf(c); err == nil && !f.Bulletin.Ends.IsZero() {
		f.Exam, err = s.app.Exams.Running(ctxOf(c), f.Actor)
	}
	if err != nil {
		return f, err
	}
	if err := s.addSharing(c, &f); err != nil {
		return f, err
	}
	if f.Marking, err = s.app.Reviews.Load(ctxOf(c), f.Actor); err != nil {
		return f, err
	}
	f.JudgeErrors, err = s.app.Status.JudgeErrors(ctxOf(c), f.Actor)
	return f, err
}

// refill makes the page show what was typed into the request's form, merged with the view's present state.
func (f *frame) refill(c echo.Context, view any) {
	sent := sentFormOf(c)
	f.Refusal, f.form = sent.refusal, c.Request().Form
	if sent.state != nil {
		f.form, f.Changes = sent.state(view).merge(f.form)
	}
	if !f.Refusal.IsZero() || len(sent.lostFiles) > 0 {
		f.LostFiles = strings.Join(lostFiles(c), ", ")
	}
}

// Field is what was typed into a form that was refused, and otherwise the initial value.
func (f frame) Field(name string, initial any) string {
	if values, sent := f.form[name]; sent {
		return values[0]
	}
	return fmt.Sprint(initial)
}

// Ticked is Field for a checkbox in a table of fields. An empty box is not sent, so the count of rows, which
// every such form has, shows that the form was.
func (f frame) Ticked(name string, initial bool) bool {
	if !f.form.Has("count") {
		return initial
	}
	return f.form.Get(name) != ""
}

// Chosen is Ticked for one of several checkboxes that share a name, and that start empty.
func (f frame) Chosen(name, value string) bool { return slices.Contains(f.form[name], value) }

// When shows a time in the course's zone. The page's script adds the browser's own time if that differs.
func (f frame) When(t time.Time) template.HTML {
	return template.HTML(fmt.Sprintf(`<time datetime="%s">%s</time>`, t.UTC().Format(time.RFC3339), template.HTMLEscapeString(f.Clock(t))))
}

// Clock is When as plain text.
func (f frame) Clock(t time.Time) string {
	return t.In(f.Course.Zone).Format(f.Locale.Text(message.New("format.time")))
}

// ClockOn is Clock without the date, if that is the given day's.
func (f frame) ClockOn(day, t time.Time) string {
	if zone := f.Course.Zone; day.In(zone).Format(time.DateOnly) == t.In(zone).Format(time.DateOnly) {
		return t.In(zone).Format(time.TimeOnly)
	}
	return f.Clock(t)
}

// DoneIsNotice reports whether Done tells why the user is here, and not of a success.
func (f frame) DoneIsNotice() bool { return strings.HasPrefix(f.Done.ID, "done.notice-") }

// ProblemRoute is Route without the start that a problem's pages share.
func (f frame) ProblemRoute() string { return strings.TrimPrefix(f.Route, "/problems/:problem") }

func execute[V any](s *Server, f frame, name, part string, view V) ([]byte, error) {
	var html bytes.Buffer
	err := s.templates[f.Locale][name].ExecuteTemplate(&html, part, page[V]{f, view})
	if f.Actor.InSeveral {
		return linkWithinCourse(html.Bytes(), f.Actor.CourseID), err
	}
	return html.Bytes(), err
}

func renderWith[V any](s *Server, c echo.Context, status int, name string, view V) error {
	f, err := s.newFrame(c)
	if err != nil {
		return err
	}
	sent := sentFormOf(c)
	if sent.again {
		f.refill(c, view)
	}
	f.ShownOnce = sent.page != nil && !sent.again && status == http.StatusOK
	if sent.page != nil && (sent.again || status == http.StatusUnauthorized) {
		f.Kept = keep(c, sent.refusal)
	}
	html, err := execute(s, f, name, "layout", view)
	if err != nil {
		return err
	}
	// A client that does not read must not hold the page in memory for ever.
	connection := http.NewResponseController(c.Response().Writer)
	_ = connection.SetWriteDeadline(time.Now().Add(sendTimeout + time.Duration(len(html)/slowestBytesPerSecond)*time.Second))
	return c.HTMLBlob(status, html)
}

// render sends a page, unless err, from loading its view, is not nil.
func render[V any](s *Server, c echo.Context, name string, view V, err error) error {
	if err != nil {
		return err
	}
	if wanted, ok := c.Get(wantedViewKey).(*any); ok {
		*wanted = view
		return nil
	}
	return renderWith(s, c, cmp.Or(sentFormOf(c).status, http.StatusOK), name, view)
}
