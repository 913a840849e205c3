package review

import (
	"cmp"
	"context"
	"slices"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/format/sheet"
)

// Table is a task's marks as a spreadsheet's rows, released or not, with a column for each item. It has the students'
// names, so under an anonymous rubric it is for instructors alone.
func (svc *Service) Table(ctx context.Context, actor access.Actor, key store.RubricKey, locale message.Locale) ([][]sheet.Cell, error) {
	if err := actor.MustSeeAll(); err != nil {
		return nil, err
	}
	q := svc.db.ReadAs(ctx, actor)
	t, err := readMarkedTask(q, key, problemset.Everyone)
	if err = cmp.Or(err, actor.Require(actor.Teaches() || !t.Anonymous())); err != nil {
		return nil, err
	}
	c, err := readClass(q, key)
	words := func(ids ...string) (cells []sheet.Cell) {
		for _, id := range ids {
			cells = append(cells, sheet.Cell{Text: locale.Text(message.New(id))})
		}
		return cells
	}
	header := words("roster.field-number", "roster.field-name", "roster.field-login", "book.state", "review.col-submission", "review.marker")
	for _, item := range t.Rubric.Items {
		header = append(header, sheet.Cell{Text: describeItem(item)})
	}
	table := [][]sheet.Cell{append(header, words("review.adjustment", "review.col-score", "review.col-penalty", "col.points", "review.note")...)}
	for _, user := range c.users {
		row, hasWork := c.rowOf(t, user)
		mark, marked := c.marks[user.ID]
		if !marked && (user.Role != store.Student || !user.Active) {
			continue
		}
		cells := slices.Concat(sheet.Texts(user.StudentNumber, user.FullName, user.Name), words(row.stateID(hasWork)))
		if marked {
			cells = slices.Concat(cells, sheet.Texts(mark.SubmissionID, c.marker(mark.MarkerID).Name), markCells(t, mark, row))
		}
		table = append(table, append(cells, make([]sheet.Cell, len(table[0])-len(cells))...))
	}
	return table, err
}

func (r Row) stateID(hasWork bool) string {
	switch {
	case r.Result.Outdated:
		return "review.state-outdated"
	case r.Result.MarkedID != "":
		return "review.state-marked"
	case hasWork:
		return "review.state-unmarked"
	default:
		return "book.state-missing"
	}
}

// markCells has an item's points where it was chosen, and is empty where it was not.
func markCells(t Task, mark store.ManualMark, row Row) (cells []sheet.Cell) {
	for _, item := range t.Rubric.Items {
		cells = append(cells, sheet.Cell{Number: item.Points, IsNumber: slices.Contains(mark.ItemIDs, item.ID)})
	}
	for _, number := range []float64{mark.Adjustment, row.Result.Score, row.Result.Penalty, row.Result.Points} {
		cells = append(cells, sheet.Cell{Number: number, IsNumber: true})
	}
	return append(cells, sheet.Cell{Text: mark.Note})
}
