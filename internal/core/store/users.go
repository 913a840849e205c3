package store

import (
	"cmp"
	"time"
)

// Role says what a user may do.
type Role string

// An Assistant sees what an Instructor does, and changes nothing.
const (
	Student    Role = "student"
	Assistant  Role = "assistant"
	Instructor Role = "instructor"
)

// User is an account.
type User struct {
	ID, Name, FullName, StudentNumber, Email string
	Role                                     Role
	PasswordHash                             string
	Active                                   bool
	CreatedAt                                time.Time
}

// DisplayName is the full name, if there is one.
func (u User) DisplayName() string { return cmp.Or(u.FullName, u.Name) }

const selectUsers = `SELECT id, name, full_name, student_number, email, role, password_hash, active, created_at FROM users `

func userFields(u *User) []any {
	return []any{&u.ID, &u.Name, &u.FullName, &u.StudentNumber, &u.Email, &u.Role, &u.PasswordHash, &u.Active, millis{&u.CreatedAt}}
}

// User finds a user by id.
func (q Queries) User(id string) (User, error) {
	return one(q, userFields, selectUsers+`WHERE id = ?`, id)
}

// UserNamed finds a user by sign-in name.
func (q Queries) UserNamed(name string) (User, error) {
	return one(q, userFields, selectUsers+`WHERE name = ?`, name)
}

// Users lists everyone, by sign-in name.
func (q Queries) Users() ([]User, error) { return all(q, userFields, selectUsers+`ORDER BY name`) }

// CountActive counts the active users with a role.
func (q Queries) CountActive(role Role) (int, error) {
	return value[int](q, `SELECT count(*) FROM users WHERE role = ? AND active`, role)
}

// SaveUser adds or changes a user.
func (q Queries) SaveUser(u User) error {
	return q.exec(`INSERT INTO users VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (id) DO UPDATE
		SET name = ?2, full_name = ?3, student_number = ?4, email = ?5, role = ?6, password_hash = ?7, active = ?8`,
		u.ID, u.Name, u.FullName, u.StudentNumber, u.Email, u.Role, u.PasswordHash, u.Active, at(u.CreatedAt))
}

// TokenKind says what a secret is good for.
type TokenKind string

// A SetupToken has no user.
const (
	SetupToken      TokenKind = "setup"
	InvitationToken TokenKind = "invitation"
	SessionToken    TokenKind = "session"
	APIToken        TokenKind = "api"
)

// Token is the record of a secret. A zero ExpiresAt means never.
type Token struct {
	ID, Hash             string
	Kind                 TokenKind
	UserID, Label        string
	Previewing           bool
	CreatedAt, ExpiresAt time.Time
}

const selectTokens = `SELECT id, hash, kind, coalesce(user_id, ''), label, previewing, created_at, expires_at FROM tokens `

func tokenFields(t *Token) []any {
	return []any{&t.ID, &t.Hash, &t.Kind, &t.UserID, &t.Label, &t.Previewing, millis{&t.CreatedAt}, millis{&t.ExpiresAt}}
}

// AddToken also clears away those that have expired.
func (q Queries) AddToken(t Token) error {
	if err := q.exec(`DELETE FROM tokens WHERE expires_at < ?`, at(t.CreatedAt)); err != nil {
		return err
	}
	return q.exec(`INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		t.ID, t.Hash, t.Kind, orNull(t.UserID), t.Label, t.Previewing, at(t.CreatedAt), at(t.ExpiresAt))
}

// Token finds one that is valid now.
func (q Queries) Token(kind TokenKind, hash string, now time.Time) (Token, error) {
	return one(q, tokenFields, selectTokens+`WHERE kind = ? AND hash = ? AND (expires_at IS NULL OR expires_at > ?)`, kind, hash, at(now))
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

// SetPreviewing changes a session.
func (q Queries) SetPreviewing(id string, previewing bool) error {
	return q.exec(`UPDATE tokens SET previewing = ? WHERE id = ?`, previewing, id)
}
