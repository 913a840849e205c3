package store

import (
	"cmp"
	"errors"
	"time"

	"judge/internal/base/textfile"
)

// Account is a person, whatever courses they are in.
type Account struct {
	ID, Name, FullName, StudentNumber, Email string
	CreatedAt                                time.Time
	// FamilyName is the part of FullName to sort by. It is empty where that is not known.
	FamilyName string
	// CanSignIn is false while the account has no identity, as before its invitation is accepted.
	CanSignIn bool
	// Administers is true of the installation's administrator.
	Administers bool
	// TextEncoding is the setting for files that are not Unicode. While it is empty, the user's language decides.
	TextEncoding textfile.Encoding
}

// DisplayName is the full name or, if there is none, the sign-in name.
func (a Account) DisplayName() string { return cmp.Or(a.FullName, a.Name) }

const accountColumns = `a.id, a.name, a.full_name, a.student_number, a.email, a.created_at, a.text_encoding, a.family_name,
	EXISTS (SELECT 1 FROM identities WHERE user_id = a.id), a.administrator`

func accountFields(a *Account) []any {
	return []any{&a.ID, &a.Name, &a.FullName, &a.StudentNumber, &a.Email, millis{&a.CreatedAt}, &a.TextEncoding, &a.FamilyName, &a.CanSignIn, &a.Administers}
}

// AccountNamed finds an account by its sign-in name.
func (q Queries) AccountNamed(name string) (Account, error) {
	return one(q, accountFields, `SELECT `+accountColumns+` FROM accounts a WHERE name = ?`, name)
}

// Accounts lists them all.
func (q Queries) Accounts() ([]Account, error) {
	return all(q, accountFields, `SELECT `+accountColumns+` FROM accounts a`)
}

// AccountNames lists every sign-in name.
func (q Queries) AccountNames() ([]string, error) {
	return all(q, itself[string], `SELECT name FROM accounts`)
}

// SaveAccount adds an account, or changes its details. It leaves TextEncoding alone.
func (q Queries) SaveAccount(a Account) error {
	return q.exec(`INSERT INTO accounts (id, name, full_name, student_number, email, created_at, family_name) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT (id) DO UPDATE SET name = ?2, full_name = ?3, student_number = ?4, email = ?5, family_name = ?7`,
		a.ID, a.Name, a.FullName, a.StudentNumber, a.Email, at(a.CreatedAt), a.FamilyName)
}

// SetTextEncoding changes an account's TextEncoding.
func (q Queries) SetTextEncoding(userID string, encoding textfile.Encoding) error {
	return q.exec(`UPDATE accounts SET text_encoding = ? WHERE id = ?`, encoding, userID)
}

// PasswordHash is empty for an account that has no password, or that does not exist.
func (q Queries) PasswordHash(userID string) (string, error) {
	return value[string](q, `SELECT coalesce((SELECT secret FROM identities WHERE provider = 'password' AND subject = ?), '')`, userID)
}

// SetPasswordHash gives an account a password, or takes it away if the hash is empty.
func (q Queries) SetPasswordHash(userID, hash string) error {
	if hash == "" {
		return q.exec(`DELETE FROM identities WHERE provider = 'password' AND subject = ?`, userID)
	}
	return errors.Join(q.exec(`UPDATE accounts SET had_password = TRUE WHERE id = ?`, userID),
		q.exec(`INSERT OR REPLACE INTO identities (provider, subject, user_id, secret) VALUES ('password', ?1, ?1, ?2)`, userID, hash))
}

const activeInstructors = `SELECT user_id FROM enrolments WHERE role = 'instructor' AND active`

// HasInstructor reports whether any course has an active instructor.
func (q Queries) HasInstructor() (bool, error) {
	return value[bool](q, `SELECT EXISTS (`+activeInstructors+`)`)
}

// IsAdministrator reports whether an account administers the installation.
func (q Queries) IsAdministrator(userID string) (bool, error) {
	return value[bool](q, `SELECT EXISTS (SELECT 1 FROM accounts WHERE id = ? AND administrator)`, userID)
}

// KeepAdministrator must be called after any change of roles. An administrator who no longer teaches stops being one.
// If none is left, the longest-standing instructor becomes one.
func (q Queries) KeepAdministrator() error {
	return errors.Join(
		q.exec(`UPDATE accounts SET administrator = FALSE WHERE administrator AND id NOT IN (`+activeInstructors+`)`),
		q.exec(`UPDATE accounts SET administrator = TRUE WHERE id = (`+activeInstructors+` ORDER BY created_at, user_id LIMIT 1)
			AND NOT EXISTS (SELECT 1 FROM accounts WHERE administrator)`))
}
