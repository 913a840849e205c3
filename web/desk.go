package web

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/store"
	"judge/internal/service/review"
	"judge/internal/value/marking"
)

// deskView is the page on which staff read one submission, comment on it and mark it.
type deskView struct {
	review.Desk
	Threads      threadsView
	Address      markingAddress
	LanguageName string
	// sentID is that of the thread or comment in the request's path.
	sentID int64
	// newestItemSeen is the NewestItemID of the page whose form was sent, if one was.
	newestItemSeen int64
}

func (s *Server) deskPage(c echo.Context) (err error) {
	v := deskView{Address: markingAddressOf(c), sentID: max(idParam(c, "thread"), idParam(c, "comment"))}
	v.newestItemSeen, _ = strconv.ParseInt(c.FormValue("newest-item"), 10, 64)
	if v.Desk, err = s.app.Reviews.Desk(ctxOf(c), actorOf(c), c.Param("submission"), v.Address.filter()); err != nil {
		return err
	}
	if v.Address.OfRequests() {
		if v.NextID, err = s.nextRequest(c, v.Submission.ID); err != nil {
			return err
		}
	}
	source, err := s.app.Submissions.Source(ctxOf(c), actorOf(c), v.Submission.ID)
	if err != nil {
		return err
	}
	v.LanguageName = s.app.Languages().Find(source.Language).Name
	files, err := listFiles(ctxOf(c), source)
	v.Threads = newThreadsView(v.Feedback, files)
	v.Threads.Forms, v.Threads.View, v.Threads.Used, v.Threads.Student = true, v.Address.Query(), v.Used, v.Student
	return render(s, c, "desk", v, err)
}

// idParam is 0, which nothing has as its id, for a parameter that is no number.
func idParam(c echo.Context, name string) int64 {
	id, _ := strconv.ParseInt(c.Param(name), 10, 64)
	return id
}

// Has reports whether the student's mark has an item.
func (v deskView) Has(itemID int64) bool { return slices.Contains(v.Mark.ItemIDs, itemID) }

// Adjustment is the value of that field.
func (v deskView) Adjustment() string {
	if v.Mark.Adjustment == 0 {
		return ""
	}
	return plainNumber(v.Mark.Adjustment)
}

// Attempt is nil unless one of the student's submissions to the task has the id.
func (v deskView) Attempt(id string) *store.Submission {
	if at := slices.IndexFunc(v.Attempts, func(s store.Submission) bool { return s.ID == id }); at >= 0 {
		return &v.Attempts[at]
	}
	return nil
}

// FeedbackElsewhere reports whether another of the attempts has comments or the mark.
func (v deskView) FeedbackElsewhere() bool {
	return slices.ContainsFunc(v.Attempts, func(s store.Submission) bool { return s.HasFeedback && s.ID != v.Submission.ID })
}

func (deskView) MaxItemLength() int { return review.MaxItemLength }

// NewestItemID is 0 for a rubric with no item.
func (v deskView) NewestItemID() (id int64) {
	for _, item := range v.Rubric.Items {
		id = max(id, item.ID)
	}
	return id
}

// MarkState has what the items are worth, since a marker chose them with that in mind.
func (v deskView) MarkState() formState { return v.markStateUpTo(math.MaxInt64) }

// SentMarkState leaves out the items that were added since the form was made, unless this student has been given one. A
// colleague who adds an item for someone else then stops nobody's work.
func (v deskView) SentMarkState() formState { return v.markStateUpTo(v.newestItemSeen) }

func (v deskView) markStateUpTo(newestItemID int64) formState {
	if v.Rubric == nil {
		return stateOf(checkboxFact("rubric.title", false))
	}
	saved := message.New("review.state-unmarked")
	if v.MarkerName != "" {
		saved = message.New("review.saved-by", "Name", v.MarkerName)
	}
	state := stateOf(textValue("revision", "review.mark", v.Mark.Revision).shownAs(saved),
		textValue("seen", "review.col-submission", v.Result.ToMarkID).shownAs(message.New("review.another-to-mark")),
		fact("rubric.points", v.Rubric.Points), fact("rubric.start", v.Rubric.Start()),
		textValue("adjustment", "review.adjustment", v.Adjustment()), textValue("note", "review.note", v.Mark.Note))
	for _, item := range v.Rubric.Items {
		if item.ID > newestItemID && !v.Has(item.ID) {
			continue
		}
		id := strconv.FormatInt(item.ID, 10)
		state.rows = append(state.rows, stateRow{id: id, suffix: "-" + id, title: item.Title,
			values: []stateValue{checkboxValue("item", "review.chosen", v.Has(item.ID)), fact("col.points", item.Points)}})
	}
	return state
}

// SentThreadState is that of the reply form that was sent.
func (v deskView) SentThreadState() formState {
	if at := slices.IndexFunc(v.Desk.Threads, func(t store.Thread) bool { return t.ID == v.sentID }); at >= 0 {
		return threadState(v.Desk.Threads[at])
	}
	return stateOf(checkboxFact("comment.one", false))
}

// SentCommentState is that of the editing form that was sent.
func (v deskView) SentCommentState() formState {
	if t, place, found := v.FindComment(v.sentID); found {
		return commentState(t.Comments[place])
	}
	return stateOf(checkboxFact("comment.one", false))
}

type markForm struct {
	SubmissionID string       `param:"submission"`
	Adjustment   signedNumber `form:"adjustment"`
	Note         textarea     `form:"note"`
	Revision     string       `form:"revision"`
	SeenID       string       `form:"seen"`
	NewItem      string       `form:"new-item"`
	NewPoints    signedNumber `form:"new-points"`
	Move         checkbox     `form:"move"`
	// Stay comes back to this submission. Otherwise NextID, if there is one, or the next that waits for a mark follows.
	Stay   checkbox `form:"stay"`
	NextID string   `form:"next"`
	Remove checkbox `form:"remove"`
}

func (s *Server) saveMark(c echo.Context, form markForm) error {
	ctx, actor, address := ctxOf(c), actorOf(c), markingAddressOf(c)
	if form.Remove {
		return redirectOnSuccess(c, s.app.Reviews.DeleteMark(ctx, actor, form.SubmissionID, form.Revision), address.after(deskPath(form.SubmissionID), "mark-removed"))
	}
	choices := review.Choices{
		Adjustment: float64(form.Adjustment), Note: form.Note.text(), Revision: form.Revision, SeenID: form.SeenID, MovesAway: bool(form.Move),
		OnlyIfChanged: address.OfRequests() && !bool(form.Stay),
		NewItem:       marking.RubricItem{Title: strings.TrimSpace(form.NewItem), Points: float64(form.NewPoints)},
	}
	for key, ticked := range fieldsWithPrefix(c, "item-") {
		if id, _ := strconv.ParseInt(key, 10, 64); ticked != "" {
			choices.ItemIDs = append(choices.ItemIDs, id)
		}
	}
	key, err := s.app.Reviews.SaveMark(ctx, actor, form.SubmissionID, choices)
	switch {
	case err != nil, bool(form.Stay):
		return redirectOnSuccess(c, err, address.after(deskPath(form.SubmissionID), "saved"))
	case address.OfRequests() && form.NextID == "":
		return redirectOnSuccess(c, nil, "/marking/requests")
	case address.OfRequests():
		return redirectOnSuccess(c, nil, address.On(deskPath(form.NextID)))
	case form.NextID != "":
		return redirectOnSuccess(c, nil, address.after(deskPath(form.NextID), "marked"))
	default:
		return s.goToNextToMark(c, key, form.SubmissionID, "marked")
	}
}
