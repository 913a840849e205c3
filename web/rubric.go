package web

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/review"
	"judge/internal/value/marking"
)

// blankItems is how many items can be added in one go.
const blankItems = 6

type rubricView struct {
	review.RubricUse
	// Shown is the stored rubric, or the one that a new one starts as.
	Shown store.Rubric
}

// rubricRow is one of the form's table. Its fields' names end with Key.
type rubricRow struct {
	marking.RubricItem
	Key      string
	Position int
}

// PointsField is empty for a blank row.
func (r rubricRow) PointsField() string {
	if r.ID == 0 {
		return ""
	}
	return plainNumber(r.Points)
}

// Rows has the items, and then blank ones as far as there is room.
func (v rubricView) Rows() (rows []rubricRow) {
	for i, item := range v.Shown.Items {
		rows = append(rows, rubricRow{item, strconv.FormatInt(item.ID, 10), i + 1})
	}
	for i := range min(blankItems, review.MaxItems-len(rows)) {
		rows = append(rows, rubricRow{Key: "new" + strconv.Itoa(i), Position: len(rows) + 1})
	}
	return rows
}

// Start is the value of that field.
func (v rubricView) Start() string {
	if v.Shown.StartsFull {
		return "full"
	}
	return "zero"
}

func (rubricView) MaxItemLength() int { return review.MaxItemLength }

// State has whether there is a rubric, so that two instructors cannot both make the first.
func (v rubricView) State() formState {
	r := v.Shown
	state := stateOf(checkboxFact("rubric.title", v.Rubric != nil), textValue("points", "rubric.points", plainNumber(r.Points)),
		textValue("start", "rubric.start", v.Start()).shownAs(message.New("rubric.start-"+v.Start())),
		checkboxValue("assistants", "rubric.assistants", r.AssistantsMark), checkboxValue("anonymous", "rubric.anonymous", r.Anonymous),
		checkboxValue("regrades", "rubric.regrades", r.TakesRegrades))
	for _, row := range v.Rows()[:len(r.Items)] {
		position := textValue("position", "col.position", row.Position)
		position.minor = true
		state.rows = append(state.rows, stateRow{id: row.Key, suffix: "-" + row.Key, title: row.Title, values: []stateValue{
			position, textValue("name", "rubric.item", row.Title), textValue("points", "col.points", row.PointsField()), checkboxValue("remove", "do.remove", false),
		}})
	}
	return state
}

// DeletionState makes sure that the instructor knows how many marks would go.
func (v rubricView) DeletionState() formState { return stateOf(fact("review.state-marked", v.Marks)) }

func (s *Server) rubricViewOf(c echo.Context) (v rubricView, err error) {
	const suggestedManualPoints = 10
	v.RubricUse, err = s.app.Reviews.Rubric(ctxOf(c), actorOf(c), taskOf(c))
	v.Shown = *cmp.Or(v.Rubric, &store.Rubric{Rubric: marking.Rubric{Points: suggestedManualPoints, StartsFull: true}, AssistantsMark: true, TakesRegrades: true})
	return v, err
}

func (s *Server) rubricPage(c echo.Context) error {
	v, err := s.rubricViewOf(c)
	return render(s, c, "rubric", v, err)
}

type rubricForm struct {
	Points     decimalNumber `form:"points"`
	Start      string        `form:"start"`
	Assistants checkbox      `form:"assistants"`
	Anonymous  checkbox      `form:"anonymous"`
	Regrades   checkbox      `form:"regrades"`
}

type rubricItemRow struct {
	Title    string       `form:"name"`
	Points   signedNumber `form:"points"`
	Position wholeNumber  `form:"position"`
	Remove   checkbox     `form:"remove"`
}

func (s *Server) saveRubric(c echo.Context, form rubricForm) error {
	shown, err := s.rubricViewOf(c)
	if err != nil {
		return err
	}
	rubric := store.Rubric{
		RubricKey: taskOf(c), Rubric: marking.Rubric{Points: form.Points.or(notANumber), StartsFull: form.Start != "zero"},
		AssistantsMark: bool(form.Assistants), Anonymous: bool(form.Anonymous), TakesRegrades: bool(form.Regrades),
	}
	if rubric.Items, err = sentItems(c, shown.Rows()); err == nil {
		err = s.app.Reviews.SaveRubric(ctxOf(c), actorOf(c), rubric)
	}
	return redirectOnSuccess(c, err, taskPath(taskOf(c))+"/rubric?done=saved")
}

// sentItems keeps an item that the form has no row for. One that was given another's position goes to its far side.
func sentItems(c echo.Context, rows []rubricRow) (items []marking.RubricItem, err error) {
	type placed struct {
		marking.RubricItem
		from, to int
	}
	var kept []placed
	for _, row := range rows {
		sent, err := bindRow[rubricItemRow](c, row.Key)
		switch item := (marking.RubricItem{ID: row.ID, Title: sent.Title, Points: float64(sent.Points)}); {
		case err != nil:
			return nil, err
		case row.ID != 0 && !c.Request().Form.Has("name-"+row.Key):
			kept = append(kept, placed{row.RubricItem, row.Position, row.Position})
		case !bool(sent.Remove) && (row.ID != 0 || strings.TrimSpace(sent.Title) != "" || sent.Points != 0):
			kept = append(kept, placed{item, row.Position, cmp.Or(int(sent.Position), row.Position)})
		}
	}
	slices.SortStableFunc(kept, func(a, b placed) int { return cmp.Or(a.to-b.to, b.from-a.from) })
	for _, item := range kept {
		items = append(items, item.RubricItem)
	}
	return items, nil
}

func (s *Server) deleteRubric(c echo.Context, form deletionForm) error {
	if !form.Sure {
		return message.New("assignment.confirm")
	}
	return redirectOnSuccess(c, s.app.Reviews.DeleteRubric(ctxOf(c), actorOf(c), taskOf(c)), "/marking?done=rubric-deleted")
}
