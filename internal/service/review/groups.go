package review

import (
	"judge/internal/base/message"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/value/problem"
	"judge/internal/value/report"
)

// Group is two or more students whose programs have the same mistake.
type Group struct {
	Title message.Message
	Size  int

	key string
}

// mistakeKey is equal for wrong programs that have the same named mistake or, if it has no name, that fail alike. It is
// empty for a program of which neither is known.
func mistakeKey(g store.Grading) string {
	switch {
	case g.Verdict == problem.Accepted:
		return ""
	case g.Diagnosis != "":
		return "diagnosis " + g.Diagnosis
	case g.Fingerprint != "":
		return "behaviour " + g.Fingerprint
	default:
		return ""
	}
}

func groupByMistake(rows []Row, p problemset.View) {
	groups := map[string]*Group{}
	for _, row := range rows {
		key := mistakeKey(row.Submission.Grading)
		if groups[key] == nil {
			groups[key] = &Group{Title: report.TitleOfKey(row.Submission.Grading.Diagnosis, p.Manifest), key: key}
		}
		groups[key].Size++
	}
	for i := range rows {
		if group := groups[mistakeKey(rows[i].Submission.Grading)]; group.key != "" && group.Size > 1 {
			if rows[i].Group = group; group.Title.IsZero() {
				group.Title = message.New("review.same-behaviour")
			}
		}
	}
}

// sameMistake lists the rows of the other students whose programs have a submission's mistake.
func (s Sheet) sameMistake(of store.Submission) (rows []Row) {
	for _, row := range s.Rows {
		if key := mistakeKey(of.Grading); key != "" && row.userID != of.UserID && mistakeKey(row.Submission.Grading) == key {
			rows = append(rows, row)
		}
	}
	return rows
}
