package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// Queries runs statements, inside a transaction or not, for the length of one call.
type Queries struct {
	ctx context.Context
	db  interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	}
}

func (q Queries) exec(statement string, args ...any) error {
	_, err := q.db.ExecContext(q.ctx, statement, args...)
	return err
}

// all reads rows into values of T. fields gives where each column goes.
func all[T any](q Queries, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.db.QueryContext(q.ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		var v T
		if err := rows.Scan(fields(&v)...); err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return values, rows.Err()
}

func one[T any](q Queries, fields func(*T) []any, query string, args ...any) (v T, err error) {
	values, err := all(q, fields, query, args...)
	if err != nil {
		return v, err
	}
	if len(values) == 0 {
		return v, ErrNotFound
	}
	return values[0], nil
}

func itself[T any](v *T) []any { return []any{v} }

func value[T any](q Queries, query string, args ...any) (T, error) {
	return one(q, itself[T], query, args...)
}

// conditions builds a WHERE clause from the filters that are set.
type conditions struct {
	clauses []string
	args    []any
}

func (c *conditions) add(applies bool, clause string, args ...any) {
	if applies {
		c.clauses, c.args = append(c.clauses, clause), append(c.args, args...)
	}
}

func (c *conditions) where() string {
	return " WHERE " + strings.Join(append([]string{"TRUE"}, c.clauses...), " AND ")
}

// millis stores a time as milliseconds, and the zero time as NULL.
type millis struct{ *time.Time }

func (m millis) Value() (driver.Value, error) {
	if m.IsZero() {
		return nil, nil
	}
	return m.UnixMilli(), nil
}

func (m millis) Scan(column any) error {
	if number, ok := column.(int64); ok {
		*m.Time = time.UnixMilli(number).UTC()
	}
	return nil
}

func at(t time.Time) millis { return millis{&t} }

// document stores a value as JSON, and leaves it zero for NULL.
type document[T any] struct{ target *T }

func asJSON[T any](target *T) document[T] { return document[T]{target} }

func (d document[T]) Value() (driver.Value, error) {
	encoded, err := json.Marshal(d.target)
	return string(encoded), err
}

func (d document[T]) Scan(column any) error {
	switch text := column.(type) {
	case nil:
		return nil
	case string:
		return json.Unmarshal([]byte(text), d.target)
	default:
		return fmt.Errorf("a JSON column holds a %T", column)
	}
}

// orNull stores a zero reference as NULL.
func orNull[T comparable](reference T) sql.Null[T] {
	var zero T
	return sql.Null[T]{V: reference, Valid: reference != zero}
}
