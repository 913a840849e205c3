package review

import (
	"context"
	"maps"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/store"
)

// Split says how to divide a task among markers. The zero Split leaves it undivided.
type Split struct {
	// BySection has the id of a section's marker, by the section's id.
	BySection map[string]string
	// MarkerIDs share the other students evenly.
	MarkerIDs []string
}

// IsZero reports whether it names no marker.
func (split Split) IsZero() bool { return len(split.allMarkerIDs()) == 0 }

func (split Split) allMarkerIDs() []string {
	return slices.DeleteFunc(slices.AppendSeq(slices.Clone(split.MarkerIDs), maps.Values(split.BySection)), func(id string) bool { return id == "" })
}

// Split divides the students who have no mark yet. A marker gets a run of similar programs, so that they meet each mistake
// several times. Students who have yet to hand in are dealt out too, so that late work has a marker.
func (svc *Service) Split(ctx context.Context, actor access.Actor, key store.RubricKey, split Split) error {
	if err := actor.MustTeach(); err != nil {
		return err
	}
	sheet, err := svc.orderedSheet(ctx, actor, key, len(split.MarkerIDs) > 1)
	if err != nil {
		return err
	}
	names, err := split.markerNames(sheet)
	if err != nil {
		return err
	}
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		if _, err := readMarkedTask(q, key, actor.ID); err != nil {
			return entry, err
		}
		if entry = sheet.entry("log.marking-unsplit"); len(names) > 0 {
			entry = sheet.entry("log.marking-split", "Names", strings.Join(names, ", "))
		}
		return entry, q.SetShares(key, split.deal(sheet))
	})
}

// markerNames refuses a marker who may not mark.
func (split Split) markerNames(sheet Sheet) (names []string, err error) {
	for _, id := range split.allMarkerIDs() {
		at := slices.IndexFunc(sheet.Shares, func(s Share) bool { return s.Marker.ID == id && sheet.MayMark(s.Marker) })
		if at < 0 {
			return nil, message.New("split.not-a-marker")
		}
		names = append(names, sheet.Shares[at].Marker.Name)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// deal gives the id of each student's marker, by the student's id.
func (split Split) deal(sheet Sheet) map[string]string {
	shares, hasRow := map[string]string{}, map[string]bool{}
	var waiting, absent []string
	place := func(studentID, sectionID string, rest *[]string) {
		if marker := split.BySection[sectionID]; marker != "" {
			shares[studentID] = marker
		} else if len(split.MarkerIDs) > 0 {
			*rest = append(*rest, studentID)
		}
	}
	for _, row := range sheet.Rows {
		if hasRow[row.userID] = true; row.ToDo() {
			place(row.userID, row.sectionID, &waiting)
		}
	}
	for _, student := range sheet.students {
		if !hasRow[student.ID] {
			place(student.ID, student.SectionID, &absent)
		}
	}
	for i, id := range waiting {
		shares[id] = split.MarkerIDs[i*len(split.MarkerIDs)/len(waiting)]
	}
	for i, id := range absent {
		shares[id] = split.MarkerIDs[i%len(split.MarkerIDs)]
	}
	return shares
}
