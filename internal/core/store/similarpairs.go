package store

import (
	"cmp"
	"slices"
	"time"
)

// Resemblance is what a check found about two submissions.
type Resemblance struct {
	// Score is from 0 to 1. It is 0 for a pair that is kept only for a mistake.
	Score float64
	// Identical means that their files have the same text.
	Identical bool
	// Tokens is the length of the shorter program.
	Tokens  int
	Details PairDetails
}

// PairDetails is a stored format. Its arrays have the earlier submission's side first.
type PairDetails struct {
	// Shares are how much of each one's code is in the other, from 0 to 1.
	Shares [2]float64 `json:"shares"`
	// Short means that they have too little in common for the score to mean much.
	Short bool `json:"short,omitempty"`
	// OriginIDs has the submissions in which each student first had the shared code: at most one for a course, oldest first.
	// An empty id stands for a course that could not be looked into.
	OriginIDs [2][]string `json:"origins"`
	// Interleaved means that one student was first with much of the shared code, and the other with nearly all of it.
	Interleaved bool `json:"interleaved,omitempty"`
	// MistakeRank is the pair's place, from 1, among those that are listed for a rare mistake. It is 0 for any other.
	MistakeRank int `json:"mistake_rank,omitempty"`
}

// FoundPair is a pair that is yet to be stored. It names its submissions by id, since the number of one that was erased
// meanwhile may have been given to another.
type FoundPair struct {
	EarlierID, LaterID string
	Resemblance
}

func (q Queries) addSimilarPairs(checkID int64, pairs []FoundPair) error {
	return q.exec(`INSERT INTO similar_pairs (check_id, earlier, later, score, identical, tokens, details)
		SELECT ?, e.number, l.number, p.value ->> 'Score', p.value ->> 'Identical', p.value ->> 'Tokens', p.value ->> 'Details' FROM json_each(?) p
		CROSS JOIN submissions e ON e.id = p.value ->> 'EarlierID' CROSS JOIN submissions l ON l.id = p.value ->> 'LaterID'`, checkID, asJSON(&pairs))
}

// SimilarPair is the most similar submissions of two students, or two with the same rare mistake.
type SimilarPair struct {
	Earlier, Later PairedWork
	Resemblance
	// Origins are the submissions with the OriginIDs. One that is unknown or erased is zero.
	Origins [2][]PairedWork
}

// PairedWork is one submission of a SimilarPair. It may be another course's.
type PairedWork struct {
	Number int64
	ID     string
	CourseProblem
	// Student has only the id and the names. SectionID is the one that they are in now.
	Student    Account
	SectionID  string
	Language   string
	ReceivedAt time.Time
}

func pairedWorkFields(w *PairedWork) []any {
	return []any{&w.Number, &w.ID, &w.CourseID, &w.ProblemID, &w.Student.ID, &w.Student.Name, &w.Student.FullName, &w.SectionID, &w.Language, millis{&w.ReceivedAt}}
}

// SimilarPairs lists the pairs of a problem's result, the highest score first. A student has many, so their work is read once.
func (q CourseQueries) SimilarPairs(problemID string) ([]SimilarPair, error) {
	pairs, err := all(q.Queries, func(p *SimilarPair) []any {
		return []any{&p.Earlier.Number, &p.Later.Number, &p.Score, &p.Identical, &p.Tokens, asJSON(&p.Details)}
	}, `SELECT p.earlier, p.later, p.score, p.identical, p.tokens, p.details FROM similarity_checks c JOIN similar_pairs p ON p.check_id = c.id
		WHERE c.course_id = ? AND c.problem_id = ? ORDER BY p.score DESC, p.identical DESC, p.tokens DESC, p.earlier, p.later`, q.courseID, problemID)
	numbers, ids := []int64{}, []string{}
	for _, p := range pairs {
		numbers, ids = append(numbers, p.Earlier.Number, p.Later.Number), append(ids, slices.Concat(p.Details.OriginIDs[:]...)...)
	}
	works, worksErr := all(q.Queries, pairedWorkFields, `SELECT s.number, s.id, s.course_id, s.problem_id, a.id, a.name, a.full_name,
		coalesce(e.section_id, ''), s.language, s.received_at FROM submissions s CROSS JOIN enrolments e USING (course_id, user_id)
		CROSS JOIN accounts a ON a.id = s.user_id WHERE s.number IN (SELECT value FROM json_each(?)
			UNION SELECT number FROM submissions WHERE id IN (SELECT value FROM json_each(?)))`, asJSON(&numbers), asJSON(&ids))
	byNumber, byID := make(map[int64]PairedWork, len(works)), make(map[string]PairedWork, len(works))
	for _, w := range works {
		byNumber[w.Number], byID[w.ID] = w, w
	}
	whole := pairs[:0]
	for _, p := range pairs {
		for side, origins := range p.Details.OriginIDs {
			for _, id := range origins {
				p.Origins[side] = append(p.Origins[side], byID[id])
			}
		}
		// A course may have been erased between the two queries.
		if p.Earlier, p.Later = byNumber[p.Earlier.Number], byNumber[p.Later.Number]; p.Earlier.ID != "" && p.Later.ID != "" {
			whole = append(whole, p)
		}
	}
	return whole, cmp.Or(err, worksErr)
}
