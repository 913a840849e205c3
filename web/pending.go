package web

import (
	"slices"

	"judge/internal/core/store"
)

// Changing reports whether a listed submission has yet to get its verdict.
func (v submissionsView) Changing() bool {
	return slices.ContainsFunc(v.Submissions, func(s store.Submission) bool { return s.Grading.Verdict == "" })
}
