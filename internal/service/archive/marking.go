package archive

import (
	"fmt"

	"judge/internal/core/store"
	"judge/internal/value/program"
)

// rubric is part of an entry of assignments.json.
type rubric struct {
	ProblemID string       `json:"problem"`
	Points    float64      `json:"points"`
	Start     float64      `json:"starts_from"`
	Items     []rubricItem `json:"items"`
	Released  bool         `json:"released"`
	// Marks is the path of their table in the archive.
	Marks string `json:"marks"`
}

type rubricItem struct {
	Title  string  `json:"title"`
	Points float64 `json:"points"`
}

// rubricsOf takes the assignment's place in the syllabus, which tells apart the files of a problem that is in several.
func (w *writer) rubricsOf(place int) (rubrics []rubric) {
	a := w.syllabus.Assignments[place]
	for _, p := range a.Problems {
		r := w.rubrics[store.RubricKey{AssignmentID: a.ID, ProblemID: p.ProblemID}]
		if r == nil {
			continue
		}
		entry := rubric{ProblemID: p.ProblemID, Points: r.Points, Start: r.Start(), Items: []rubricItem{}, Released: r.Released, Marks: fmt.Sprintf("marks/%d-%s.csv", place+1, p.ProblemID)}
		for _, item := range r.Items {
			entry.Items = append(entry.Items, rubricItem{item.Title, item.Points})
		}
		rubrics = append(rubrics, entry)
	}
	return rubrics
}

func (w *writer) marks() error {
	for place, a := range w.syllabus.Assignments {
		for _, r := range w.rubricsOf(place) {
			rows, err := w.exporters.Marks(w.ctx, w.actor, store.RubricKey{AssignmentID: a.ID, ProblemID: r.ProblemID}, w.locale)
			if err == nil {
				err = w.addTable(r.Marks, rows)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// thread is an entry of a submission's comments.json.
type thread struct {
	Regrade   bool      `json:"regrade_request,omitempty"`
	File      string    `json:"file,omitempty"`
	FirstLine int       `json:"first_line,omitempty"`
	LastLine  int       `json:"last_line,omitempty"`
	Released  bool      `json:"released"`
	Comments  []comment `json:"comments"`
}

type comment struct {
	At   string `json:"at"`
	By   string `json:"by"`
	Text string `json:"text"`
}

// comments writes nothing for a submission that has none. The source has the paths that its files have in the archive.
func (w *writer) comments(folder string, s store.Submission, source program.Source) error {
	threads, err := w.q.Threads(s.ID)
	if err != nil || len(threads) == 0 {
		return err
	}
	entries := make([]thread, len(threads))
	for i, t := range threads {
		if entries[i] = (thread{Regrade: t.Regrade, FirstLine: t.First, LastLine: t.Last, Released: t.Released}); t.First > 0 {
			entries[i].File = source.Files[t.File].Path
		}
		for _, c := range t.Comments {
			entries[i].Comments = append(entries[i].Comments, comment{w.when(c.At), w.names[c.AuthorID], c.Text})
		}
	}
	return addJSON(w, folder+"/comments.json", entries)
}
