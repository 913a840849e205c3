package store

import (
	"context"
	"time"
)

// receiptLifetime is longer than a browser keeps a page that it could send again.
const receiptLifetime = 30 * 24 * time.Hour

type receipt struct {
	fingerprint string
	at          time.Time
}

type receiptKey struct{}

// WithReceipt makes every Write under the context that changes a row also record the fingerprint, in the same
// transaction. So even after a crash, HasReceipt tells whether the request with that fingerprint was acted on.
func WithReceipt(ctx context.Context, fingerprint string, now time.Time) context.Context {
	return context.WithValue(ctx, receiptKey{}, receipt{fingerprint, now})
}

// HasReceipt reports whether a change was made under WithReceipt with the fingerprint.
func (q Queries) HasReceipt(fingerprint string) (bool, error) {
	return value[bool](q, `SELECT EXISTS (SELECT 1 FROM form_receipts WHERE fingerprint = ?)`, fingerprint)
}

// changeWithReceipt runs a change, and records the context's receipt, if it has one.
func changeWithReceipt(q Queries, change func(Queries) error) error {
	r, wanted := q.ctx.Value(receiptKey{}).(receipt)
	if !wanted {
		return change(q)
	}
	before, err := value[int64](q, `SELECT total_changes()`)
	if err == nil {
		err = change(q)
	}
	if err == nil {
		err = q.exec(`INSERT OR IGNORE INTO form_receipts (fingerprint, created_at) SELECT ?, ? WHERE total_changes() > ?`, r.fingerprint, at(r.at), before)
	}
	if err != nil {
		return err
	}
	return q.exec(`DELETE FROM form_receipts WHERE created_at < ?`, at(r.at.Add(-receiptLifetime)))
}
