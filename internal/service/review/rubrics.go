package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/base/shorttext"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/marking"
)

// The limits on a rubric.
const (
	MaxItems      = 100
	MaxItemLength = 200
)

// RubricUse is a task with how its rubric has been used.
type RubricUse struct {
	Task
	Marks int
	// Uses counts the marks that have each item, by its id.
	Uses map[int64]int
}

// Rubric is for the instructor who is about to make or change one.
func (svc *Service) Rubric(ctx context.Context, actor access.Actor, key store.RubricKey) (RubricUse, error) {
	if err := actor.MustTeach(); err != nil {
		return RubricUse{}, err
	}
	q := svc.db.ReadAs(ctx, actor)
	t, taskErr := readTask(q, key, actor.ID)
	marks, err := q.ManualMarks(key.For(problemset.Everyone))
	use := RubricUse{Task: t, Marks: len(marks), Uses: map[int64]int{}}
	for _, mark := range marks {
		for _, id := range mark.ItemIDs {
			use.Uses[id]++
		}
	}
	return use, cmp.Or(taskErr, err)
}

// SaveRubric makes or changes a rubric, apart from its release. An item with no ID is new, and one that is left out is
// taken from every mark.
func (svc *Service) SaveRubric(ctx context.Context, actor access.Actor, rubric store.Rubric) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		t, err := readTask(q, rubric.RubricKey, actor.ID)
		if err != nil {
			return entry, err
		}
		before := cmp.Or(t.Rubric, &store.Rubric{}).Rubric
		if rubric.Rubric, err = tidyRubric(rubric.Rubric, before); err != nil {
			return entry, err
		}
		return rubricEntry(t, rubric), errors.Join(q.SaveRubric(rubric), flagChangedMarks(q, t.RubricKey, before, rubric.Rubric),
			problemset.ScaleOverrides(svc.db, q, actor, t.RubricKey, t.Automatic+before.Points, t.Automatic+rubric.Points))
	})
}

// addItem puts one at the end of a task's rubric, unless another marker has just added the same. It gives the rubric as it
// then is, and the item's id.
func (svc *Service) addItem(q store.CourseQueries, actor access.Actor, t Task, item marking.RubricItem) (_ *store.Rubric, id int64, err error) {
	rubric, last := *t.Rubric, len(t.Rubric.Items)
	rubric.Items = append(slices.Clip(rubric.Items), marking.RubricItem{Title: item.Title, Points: item.Points})
	if rubric.Rubric, err = tidyRubric(rubric.Rubric, t.Rubric.Rubric); err != nil {
		return nil, 0, err
	}
	item = rubric.Items[last]
	for _, other := range t.Rubric.Items {
		if strings.EqualFold(other.Title, item.Title) && other.Points == item.Points {
			return t.Rubric, other.ID, nil
		}
	}
	if err := errors.Join(q.SaveRubric(rubric), svc.db.Log(q, actor, t.entry("log.rubric-item-added", "Item", describeItem(item)))); err != nil {
		return nil, 0, err
	}
	saved, err := q.Rubric(t.RubricKey)
	if err != nil {
		return nil, 0, err
	}
	return saved, saved.Items[last].ID, nil
}

func tidyRubric(r, before marking.Rubric) (_ marking.Rubric, err error) {
	if !(r.Points >= 0 && r.Points <= problemset.MaxPoints) {
		return r, message.New("settings.bad-points", "Max", problemset.MaxPoints)
	}
	if len(r.Items) > MaxItems {
		return r, message.New("rubric.too-many-items", "Limit", MaxItems)
	}
	r.Points, r.Items = marking.Round(r.Points), slices.Clone(r.Items)
	var adds, deducts bool
	for i, item := range r.Items {
		if item.Title, err = shorttext.OneLine(item.Title, "rubric-item", MaxItemLength); err != nil {
			return r, err
		}
		switch {
		case item.ID != 0 && !hasItem(before, item.ID):
			return r, message.New("rubric.item-gone")
		case item.Title == "":
			return r, message.New("rubric.no-title")
		case !(math.Abs(item.Points) <= problemset.MaxPoints):
			return r, message.New("rubric.bad-points", "Title", item.Title, "Max", problemset.MaxPoints)
		}
		item.Points = marking.Round(item.Points)
		r.Items[i], adds, deducts = item, adds || item.Points > 0, deducts || item.Points < 0
	}
	// Each of these would give every student the same mark, whatever was ticked.
	switch {
	case r.Points == 0 && (adds || deducts):
		return r, message.New("rubric.no-points")
	case r.StartsFull && adds && !deducts:
		return r, message.New("rubric.only-adds")
	case !r.StartsFull && deducts && !adds:
		return r, message.New("rubric.only-deducts")
	}
	return r, nil
}

func hasItem(r marking.Rubric, id int64) bool {
	return slices.ContainsFunc(r.Items, func(item marking.RubricItem) bool { return item.ID == id })
}

// flagChangedMarks makes those unread whose score a change of the rubric has moved, so that their students are told.
func flagChangedMarks(q store.CourseQueries, key store.RubricKey, before, after marking.Rubric) error {
	marks, err := q.ManualMarks(key.For(problemset.Everyone))
	for _, mark := range marks {
		if !mark.Unread && before.Score(mark.ManualMark) != after.Score(mark.ManualMark) {
			mark.Unread = true
			err = errors.Join(err, q.SaveManualMark(mark))
		}
	}
	return err
}

func describeItem(item marking.RubricItem) string {
	return fmt.Sprintf("%s (%+g)", item.Title, item.Points)
}

// listItems writes items in one line, for the log.
func listItems(items []marking.RubricItem) string {
	listed := make([]string, len(items))
	for i, item := range items {
		listed[i] = describeItem(item)
	}
	return cmp.Or(strings.Join(listed, "; "), "–")
}

func rubricEntry(t Task, r store.Rubric) message.Message {
	tick := map[bool]string{true: "✓", false: "–"}
	return t.entry("log.rubric", "Points", r.Points, "Start", r.Start(), "Items", listItems(r.Items),
		"Assistants", tick[r.AssistantsMark], "Anonymous", tick[r.Anonymous], "Regrades", tick[r.TakesRegrades])
}

// DeleteRubric takes away the manual points, with every mark. The comments stay.
func (svc *Service) DeleteRubric(ctx context.Context, actor access.Actor, key store.RubricKey) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		t, err := readMarkedTask(q, key, actor.ID)
		if err != nil {
			return entry, err
		}
		return t.entry("log.rubric-deleted"), errors.Join(q.DeleteRubric(key),
			problemset.ScaleOverrides(svc.db, q, actor, key, t.Automatic+t.Rubric.Points, t.Automatic))
	})
}

// Release shows a task's marks and comments to the students, and makes the marks count. From then on, each is shown as it
// is saved. With released false it takes all that back.
func (svc *Service) Release(ctx context.Context, actor access.Actor, key store.RubricKey, released bool) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		t, err := readMarkedTask(q, key, actor.ID)
		if err != nil || t.Rubric.Released == released {
			return entry, err
		}
		if entry = t.entry("log.marks-withdrawn"); released {
			entry = t.entry("log.marks-released")
		}
		return entry, q.SetReleased(key, released)
	})
}
