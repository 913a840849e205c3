package archive

import (
	"cmp"
	"net/netip"
	"slices"

	"judge/internal/core/store"
)

// assignment is an entry of assignments.json. Its maps are by the name of a section, or by a sign-in name.
type assignment struct {
	Title string `json:"title"`
	dates
	PenaltyPercent float64                 `json:"late_penalty_percent"`
	MaxAttempts    int                     `json:"max_attempts,omitempty"`
	Languages      []string                `json:"languages,omitempty"`
	Problems       []store.AssignedProblem `json:"problems"`
	Rubrics        []rubric                `json:"rubrics,omitempty"`
	Sections       map[string]dates        `json:"sections,omitempty"`
	Extensions     map[string]string       `json:"extensions,omitempty"`
	Exam           *exam                   `json:"exam,omitempty"`
	Announcements  []announcement          `json:"announcements,omitempty"`
}

type announcement struct {
	At      string `json:"at"`
	By      string `json:"by"`
	Section string `json:"section,omitempty"`
	Text    string `json:"text"`
}

type dates struct {
	Opens  string `json:"opens"`
	Due    string `json:"due"`
	Closes string `json:"closes"`
}

type exam struct {
	Minutes       int                `json:"minutes"`
	Addresses     []netip.Prefix     `json:"addresses,omitempty"`
	HoldsFeedback bool               `json:"holds_feedback"`
	Ranking       store.Ranking      `json:"ranking,omitempty"`
	FreezeMinutes int                `json:"freeze_minutes,omitempty"`
	ExtraMinutes  map[string]int     `json:"extra_minutes,omitempty"`
	Sittings      map[string]sitting `json:"sittings,omitempty"`
}

type sitting struct {
	Started  string `json:"started"`
	Finished string `json:"finished,omitempty"`
}

func (w *writer) assignments() error {
	sittings, err := w.q.Sittings("")
	if err != nil {
		return err
	}
	entries := []assignment{}
	for place, a := range w.syllabus.Assignments {
		entry := assignment{
			Title: a.Title, dates: dates{w.when(a.Opens), w.when(a.Due), w.when(a.Closes)}, PenaltyPercent: a.PenaltyPercent, MaxAttempts: a.MaxAttempts,
			Languages: a.Languages, Problems: a.Problems, Rubrics: w.rubricsOf(place), Sections: map[string]dates{}, Extensions: map[string]string{},
		}
		for id, own := range a.SectionDates {
			entry.Sections[w.names[id]] = dates{w.when(own.Opens), w.when(own.Due), w.when(own.Closes)}
		}
		for id, due := range a.Extensions {
			entry.Extensions[w.names[id]] = w.when(due)
		}
		if a.Exam != nil {
			entry.Exam = w.exam(a, sittings)
		}
		announcements, err := w.q.Announcements(a.ID)
		if err != nil {
			return err
		}
		for _, n := range slices.Backward(announcements) {
			entry.Announcements = append(entry.Announcements, announcement{w.when(n.At), w.names[n.AuthorID], n.SectionName, n.Text})
		}
		entries = append(entries, entry)
	}
	return addJSON(w, "assignments.json", entries)
}

func (w *writer) exam(a store.Assignment, sittings []store.Sitting) *exam {
	e := &exam{
		Minutes: a.Exam.Minutes, Addresses: a.Exam.Addresses, HoldsFeedback: a.Exam.HoldsFeedback, Ranking: a.Exam.Ranking,
		FreezeMinutes: a.Exam.FreezeMinutes, ExtraMinutes: map[string]int{}, Sittings: map[string]sitting{},
	}
	for id, minutes := range a.ExtraMinutes {
		e.ExtraMinutes[w.names[id]] = minutes
	}
	for _, s := range sittings {
		if s.AssignmentID == a.ID {
			e.Sittings[w.names[s.UserID]] = sitting{w.when(cmp.Or(s.Started, s.FirstStarted)), w.when(s.Finished)}
		}
	}
	return e
}
