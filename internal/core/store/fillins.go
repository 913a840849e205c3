package store

import (
	"errors"
	"fmt"
)

type versionID struct {
	problemID string
	number    int
}

func allVersions(q Queries) ([]versionID, error) {
	return all(q, func(v *versionID) []any { return []any{&v.problemID, &v.number} }, `SELECT problem_id, number FROM versions`)
}

// fillVerdictKeys gives a version whose manifest is damaged a key of its own, so that the rest still opens.
func fillVerdictKeys(q Queries) error {
	versions, err := allVersions(q)
	for _, v := range versions {
		key := fmt.Sprint("unreadable ", v.number)
		if manifest, err := q.Manifest(v.problemID, v.number); err == nil {
			key = manifest.VerdictKey()
		}
		err = errors.Join(err, q.exec(`UPDATE versions SET verdict_key = ? WHERE problem_id = ? AND number = ?`, key, v.problemID, v.number))
	}
	return err
}

const firstFormatWithFileReferences = 3

// referencesInJSON finds the stored files of an earlier format, which named them only within JSON columns. It finds
// none in a row whose JSON is damaged.
const referencesInJSON = `
	SELECT atom AS hash, problem_id, NULL AS grading_id, NULL AS job_id
		FROM versions, json_tree(iif(json_valid(manifest), manifest, NULL)) WHERE key IN ('input', 'answer', 'hash') AND atom != ''
	UNION SELECT atom, problem_id, NULL, NULL FROM statements, json_tree(iif(json_valid(statement), statement, NULL)) WHERE key = 'hash'
	UNION SELECT atom, NULL, grading_id, NULL FROM reports, json_tree(iif(json_valid(explanation), explanation, NULL)) WHERE key = 'input_hash'
	UNION SELECT atom, NULL, NULL, jobs.id FROM jobs, json_tree(iif(json_valid(result), result, NULL)) WHERE key = 'input_hash'`

func fillFileReferences(q Queries) error {
	return q.exec(`INSERT INTO file_references (hash, problem_id, grading_id, job_id) ` + referencesInJSON)
}
