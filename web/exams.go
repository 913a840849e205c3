package web

import (
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/queue"
	"judge/internal/service/exam"
	"judge/internal/value/marking"
)

func examPath(c echo.Context, rest string) string { return "/exams/" + c.Param("assignment") + rest }

// examPage is where a student starts and finishes. Staff get the room instead.
func (s *Server) examPage(c echo.Context) error {
	if actorOf(c).SeesAll() {
		return s.roomPage(c)
	}
	v, err := s.app.Exams.Find(ctxOf(c), actorOf(c), c.Param("assignment"))
	return render(s, c, "exam", v, err)
}

// notFoundInExam gives the likely reason why a student who is sitting an exam finds nothing, and otherwise the usual text.
func (s *Server) notFoundInExam(c echo.Context, usual message.Message) message.Message {
	switch running, _ := s.app.Exams.Running(ctxOf(c), actorOf(c)); {
	case running == nil:
		return usual
	case running.OutsideRoom:
		return message.New("exam.outside-room", "Address", actorOf(c).Address)
	default:
		return message.New("exam.not-found", "Title", running.Title)
	}
}

type startForm struct {
	Code string `form:"code"`
}

func (s *Server) startExam(c echo.Context, form startForm) error {
	return redirectOnSuccess(c, s.app.Exams.Start(ctxOf(c), actorOf(c), c.Param("assignment"), form.Code), "/")
}

type finishForm struct {
	Sure checkbox `form:"sure"`
}

func (s *Server) finishExam(c echo.Context, form finishForm) error {
	if !bool(form.Sure) && fromPage(c) {
		return message.New("exam.confirm-finish")
	}
	return redirectOnSuccess(c, s.app.Exams.Finish(ctxOf(c), actorOf(c), c.Param("assignment")), examPath(c, ""))
}

type roomView struct {
	exam.Room
	Filter sectionFilter
}

// Changing implements liveView.
func (v roomView) Changing() bool   { return v.Now.Before(v.EndsForAll) }
func (roomView) topic() queue.Topic { return unannounced }

// Count is the number of candidates in any of the states.
func (v roomView) Count(states ...marking.ExamState) (count int) {
	for _, c := range v.Candidates {
		if slices.Contains(states, c.State) {
			count++
		}
	}
	return count
}

// ExtraTimeState has everyone's, since the form can be for any student.
func (v roomView) ExtraTimeState() formState {
	state := stateOf(fact("exam.minutes", v.Exam.Minutes))
	for _, c := range v.Candidates {
		if minutes := v.ExtraMinutes[c.ID]; minutes > 0 {
			state.rows = append(state.rows, stateRow{id: c.ID, title: c.DisplayName(), values: []stateValue{fact("exam.extra", minutes)}})
		}
	}
	return state
}

// Shown are the candidates of the chosen section.
func (v roomView) Shown() roomView {
	v.Candidates = slices.DeleteFunc(slices.Clone(v.Candidates), func(c exam.Candidate) bool { return !c.IsIn(v.Filter.Chosen) })
	return v
}

func (s *Server) roomPage(c echo.Context) error {
	return renderLive(s, c, "room", func() (v roomView, err error) {
		if v.Room, err = s.app.Exams.Room(ctxOf(c), actorOf(c), c.Param("assignment")); err == nil {
			v.Filter, err = s.sectionFilterOf(c)
		}
		return v, err
	})
}

type extraTimeForm struct {
	UserID  string      `form:"user"`
	Minutes wholeNumber `form:"minutes"`
}

func (s *Server) setExtraTime(c echo.Context, form extraTimeForm) error {
	err := s.app.Exams.SetExtraTime(ctxOf(c), actorOf(c), c.Param("assignment"), form.UserID, int(form.Minutes))
	return redirectOnSuccess(c, err, examPath(c, "?done=saved"))
}

type readmissionForm struct {
	UserID string   `form:"candidate"`
	Afresh checkbox `form:"afresh"`
}

func (s *Server) readmit(c echo.Context, form readmissionForm) error {
	readmit := s.app.Exams.Resume
	if form.Afresh {
		readmit = s.app.Exams.Reset
	}
	return redirectOnSuccess(c, readmit(ctxOf(c), actorOf(c), c.Param("assignment"), form.UserID), examPath(c, "?done=saved"))
}

type apiExam struct {
	ID    string            `json:"id"`
	Title string            `json:"title"`
	State marking.ExamState `json:"state"`
	Opens time.Time         `json:"opens_at"`
	// Ends is when the caller's time is up or, until they start, when their window ends.
	Ends    time.Time `json:"ends_at"`
	Started time.Time `json:"started_at,omitzero"`
	Minutes int       `json:"minutes,omitempty"`
}

type apiExamList struct {
	Now   time.Time `json:"now"`
	Exams []apiExam `json:"exams"`
}

func (s *Server) apiExams(c echo.Context) error {
	exams, err := s.app.Exams.List(ctxOf(c), actorOf(c))
	if err != nil {
		return err
	}
	list := apiExamList{Now: s.app.Now().UTC(), Exams: []apiExam{}}
	for _, e := range exams {
		list.Exams = append(list.Exams, apiExam{
			ID: e.ID, Title: e.Title, State: e.State, Opens: e.Clock.Opens, Ends: e.Clock.Ends().UTC(), Started: e.Clock.Started, Minutes: e.Exam.Minutes,
		})
	}
	return c.JSON(http.StatusOK, list)
}
