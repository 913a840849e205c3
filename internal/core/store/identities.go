package store

import (
	"errors"
	"time"
)

// PasswordProvider is the judge itself, as the provider of an identity.
const PasswordProvider = "password"

// PlatformPrefix comes before the issuer of a provider that is a learning system.
const PlatformPrefix = "lti "

// AccountWithIdentity finds the account that a provider knows by a subject.
func (q Queries) AccountWithIdentity(provider, subject string) (Account, error) {
	return one(q, accountFields, `SELECT `+accountColumns+` FROM identities i JOIN accounts a ON a.id = i.user_id
		WHERE i.provider = ? AND i.subject = ?`, provider, subject)
}

// AddIdentity lets an outside provider's subject sign in to an account. It marks the account as used, so that no course
// can invite itself into it once the identity is gone again. The row's id comes from the clock, for the sake of
// Identity.Stamp, since SQLite would reuse a deleted one.
func (q Queries) AddIdentity(provider, subject, userID string) error {
	return errors.Join(q.exec(`UPDATE accounts SET had_password = TRUE WHERE id = ?`, userID),
		q.exec(`INSERT INTO identities (rowid, provider, subject, user_id, secret)
			VALUES (max(?, ifnull((SELECT max(rowid) FROM identities), 0) + 1), ?, ?, ?, '')`, time.Now().UnixMicro(), provider, subject, userID))
}

// HasIdentity reports whether an account has a subject of a provider's.
func (q Queries) HasIdentity(provider, userID string) (bool, error) {
	// The plus sign keeps SQLite from walking through all of the provider's subjects.
	return value[bool](q, `SELECT EXISTS (SELECT 1 FROM identities WHERE user_id = ? AND +provider = ?)`, userID, provider)
}

// HasEverHadIdentity is false of an account that nobody has been able to sign in to so far.
func (q Queries) HasEverHadIdentity(userID string) (bool, error) {
	return value[bool](q, `SELECT had_password FROM accounts WHERE id = ?`, userID)
}

// Identity is one way in which an account signs in.
type Identity struct {
	Provider, Subject string
	// Stamp differs once the identity has been removed and made again, or its password changed.
	Stamp string
}

// Is compares the provider and the subject.
func (i Identity) Is(other Identity) bool {
	return i.Provider == other.Provider && i.Subject == other.Subject
}

// Identities lists an account's, the oldest first.
func (q Queries) Identities(userID string) ([]Identity, error) {
	return all(q, func(i *Identity) []any { return []any{&i.Provider, &i.Subject, &i.Stamp} },
		`SELECT provider, subject, rowid || substr(secret, -6) FROM identities WHERE user_id = ? ORDER BY rowid`, userID)
}

// DeleteIdentity takes away an account's subject of a provider's. If that is a platform, its courses forget the subject too.
func (q Queries) DeleteIdentity(provider, userID string) error {
	return errors.Join(q.exec(`DELETE FROM identities WHERE user_id = ? AND +provider = ?`, userID, provider),
		q.exec(`DELETE FROM lti_members WHERE user_id = ? AND course_id IN (
			SELECT course_id FROM lti_courses JOIN lti_platforms p ON p.id = platform_id WHERE ? || issuer = ?)`, userID, PlatformPrefix, provider))
}

// HasOutsideIdentity reports whether any provider but the judge itself signs an account in.
func (q Queries) HasOutsideIdentity(userID string) (bool, error) {
	return value[bool](q, `SELECT EXISTS (SELECT 1 FROM identities WHERE user_id = ? AND +provider != ?)`, userID, PasswordProvider)
}

// HasUnvouchedDetail reports whether an account is tied to a platform that is not registered to match by a detail. Its
// owner may then have typed that detail there.
func (q Queries) HasUnvouchedDetail(userID, detail string) (bool, error) {
	return value[bool](q, `SELECT EXISTS (SELECT 1 FROM identities WHERE user_id = ?1 AND instr(provider, ?2) = 1
		AND +provider NOT IN (SELECT ?2 || issuer FROM lti_platforms WHERE match_by = ?3))`, userID, PlatformPrefix, detail)
}

// IsStaffAnywhere reports whether an account is an assistant or instructor of any course, even if deactivated there.
func (q Queries) IsStaffAnywhere(userID string) (bool, error) {
	return value[bool](q, `SELECT EXISTS (SELECT 1 FROM enrolments WHERE user_id = ? AND role != 'student')`, userID)
}
