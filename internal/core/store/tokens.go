package store

import "time"

// TokenKind says what a secret is good for.
type TokenKind string

// The kinds of token. A SetupToken and a RegistrationToken belong to no user.
const (
	SetupToken      TokenKind = "setup"
	InvitationToken TokenKind = "invitation"
	SessionToken    TokenKind = "session"
	APIToken        TokenKind = "api"
	// SignInToken is a link that signs its user in once.
	SignInToken TokenKind = "signin"
	// RegistrationToken lets a learning system register the judge once.
	RegistrationToken TokenKind = "registration"
)

// Token is the record of a secret. A zero ExpiresAt means never.
type Token struct {
	ID, Hash      string
	Kind          TokenKind
	UserID, Label string
	// CourseID is the course that a request means if it names none, or 0. The account may have left it since.
	CourseID int64
	// PreviewedCourse is the one that a session of staff sees as a student would, or 0.
	PreviewedCourse      int64
	CreatedAt, ExpiresAt time.Time
}

const selectTokens = `SELECT id, hash, kind, coalesce(user_id, ''), label, coalesce(course_id, 0), previewing, created_at, expires_at FROM tokens `

func tokenFields(t *Token) []any {
	return []any{&t.ID, &t.Hash, &t.Kind, &t.UserID, &t.Label, &t.CourseID, &t.PreviewedCourse, millis{&t.CreatedAt}, millis{&t.ExpiresAt}}
}

// AddToken stores a token, and deletes those that have expired.
func (q Queries) AddToken(t Token) error {
	if err := q.exec(`DELETE FROM tokens WHERE expires_at < ?`, at(t.CreatedAt)); err != nil {
		return err
	}
	return q.exec(`INSERT INTO tokens (id, hash, kind, user_id, label, course_id, previewing, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		t.ID, t.Hash, t.Kind, orNull(t.UserID), t.Label, orNull(t.CourseID), t.PreviewedCourse, at(t.CreatedAt), at(t.ExpiresAt))
}

// Token finds one that is valid now.
func (q Queries) Token(kind TokenKind, hash string, now time.Time) (Token, error) {
	return one(q, tokenFields, selectTokens+`WHERE kind = ? AND hash = ? AND (expires_at IS NULL OR expires_at > ?)`, kind, hash, at(now))
}

// TokenWithID finds a token that has been checked already.
func (q Queries) TokenWithID(id string) (Token, error) {
	return one(q, tokenFields, selectTokens+`WHERE id = ?`, id)
}

// Tokens lists a user's tokens of one kind, oldest first.
func (q Queries) Tokens(kind TokenKind, userID string) ([]Token, error) {
	return all(q, tokenFields, selectTokens+`WHERE kind = ? AND user_id = ? ORDER BY created_at`, kind, userID)
}

// DeleteToken deletes one of a user's tokens.
func (q Queries) DeleteToken(userID, id string) error {
	return q.exec(`DELETE FROM tokens WHERE user_id = ? AND id = ?`, userID, id)
}

// DeleteTokens deletes a user's tokens of one kind, but for the one with the id to keep.
func (q Queries) DeleteTokens(kind TokenKind, userID, keep string) error {
	return q.exec(`DELETE FROM tokens WHERE kind = ? AND user_id IS ? AND id != ?`, kind, orNull(userID), keep)
}

// SetPreviewing switches a session to the students' view of the course, or back. A session previews one course at a time.
func (q CourseQueries) SetPreviewing(id string, previewing bool) error {
	return q.exec(`UPDATE tokens SET previewing = iif(?1, ?2, 0) WHERE id = ?3 AND (?1 OR previewing = ?2)`, previewing, q.courseID, id)
}
