// Package judge holds the database schema and the example problem, so that the binary needs no file beside it.
package judge

import _ "embed"

//go:embed judge.db.sql
var schema string

// Schema is the SQL that creates an empty database of the current format.
func Schema() string { return schema }
