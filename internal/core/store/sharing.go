package store

import "time"

// Holder is a course that has a problem.
type Holder struct {
	CourseID   int64
	CourseName string
	Owner      bool
}

// Holders lists the courses that have a problem, its owner first.
func (q Queries) Holders(problemID string) ([]Holder, error) {
	return all(q, func(h *Holder) []any { return []any{&h.CourseID, &h.CourseName, &h.Owner} },
		`SELECT c.id, c.name, c.id = p.owner_id FROM problems p JOIN course_problems h ON h.problem_id = p.id JOIN courses c ON c.id = h.course_id
		WHERE p.id = ? ORDER BY c.id != p.owner_id, c.id`, problemID)
}

// Offer is a problem that an instructor may add to a course of theirs.
type Offer struct {
	ProblemID, ProblemTitle string
	// CourseID and CourseName are those of the problem's owner.
	CourseID   int64
	CourseName string
	// UserID and UserName are those of the instructor that it is offered to.
	UserID, UserName string
	CreatedAt        time.Time
}

func (q Queries) offers(condition string, args ...any) ([]Offer, error) {
	return all(q, func(o *Offer) []any {
		return []any{&o.ProblemID, &o.ProblemTitle, &o.CourseID, &o.CourseName, &o.UserID, &o.UserName, millis{&o.CreatedAt}}
	}, `SELECT p.id, p.title, c.id, c.name, a.id, a.name, o.created_at FROM problem_offers o JOIN problems p ON p.id = o.problem_id
		JOIN courses c ON c.id = p.owner_id JOIN accounts a ON a.id = o.user_id WHERE `+condition+` ORDER BY o.created_at, p.id, a.name`, args...)
}

// OffersOf lists the open offers of a problem, oldest first.
func (q Queries) OffersOf(problemID string) ([]Offer, error) { return q.offers(`p.id = ?`, problemID) }

// OffersTo lists the open offers to an account, oldest first.
func (q Queries) OffersTo(userID string) ([]Offer, error) { return q.offers(`a.id = ?`, userID) }

// AddOffer stores one, unless it is open already.
func (q Queries) AddOffer(problemID, userID string, now time.Time) error {
	return q.exec(`INSERT OR IGNORE INTO problem_offers (problem_id, user_id, created_at) VALUES (?, ?, ?)`, problemID, userID, at(now))
}

// TakeOffer deletes an offer and returns it. It gives ErrNotFound if there is none.
func (q Queries) TakeOffer(problemID, userID string) (Offer, error) {
	offers, err := q.offers(`p.id = ? AND a.id = ?`, problemID, userID)
	if err != nil {
		return Offer{}, err
	} else if len(offers) == 0 {
		return Offer{}, ErrNotFound
	}
	return offers[0], q.exec(`DELETE FROM problem_offers WHERE problem_id = ? AND user_id = ?`, problemID, userID)
}
