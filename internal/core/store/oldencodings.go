package store

import (
	"errors"
	"io/fs"
	"unicode/utf8"

	"judge/internal/base/blob"
	"judge/internal/base/textfile"
	"judge/internal/value/problem"
	"judge/internal/value/program"
)

// Formats 1 and 2 stored no encodings. The migration to format 3 writes down the one that each program was read in, so
// that it is shown and judged as before. Nothing else uses this file.

// encodingsInReports gives each source the encoding that the notice of its report, or of its custom run, names.
const encodingsInReports = `
	WITH results (source_id, result) AS (
		SELECT s.source_id, r.report FROM reports r JOIN gradings g ON g.id = r.grading_id JOIN submissions s ON s.number = g.submission
		UNION ALL SELECT source_id, result FROM jobs)
	SELECT source_id, notice.value ->> '$.args.Encoding'
	FROM results, json_each(iif(json_valid(result), coalesce(result -> '$.notices', result -> '$.trial.notices'), NULL)) notice
	WHERE instr(result, '"notice.encoding"') AND notice.value ->> '$.id' = 'notice.encoding'`

func fillSourceEncodings(q Queries) error {
	type notice struct {
		sourceID int64
		encoding textfile.Encoding
	}
	notices, noticesErr := all(q, func(n *notice) []any { return []any{&n.sourceID, &n.encoding} }, encodingsInReports)
	ids, idsErr := all(q, itself[int64], `SELECT id FROM sources`)
	if err := errors.Join(noticesErr, idsErr); err != nil {
		return err
	}
	reported := map[int64]textfile.Encoding{}
	for _, n := range notices {
		reported[n.sourceID] = n.encoding
	}
	for _, id := range ids {
		content, err := value[[]byte](q, `SELECT content FROM source_files WHERE source_id = ?`, id)
		if err != nil {
			return err
		}
		encoding, known := reported[id]
		if !known {
			encoding = encodingInFormat2(content)
		}
		if encoding = encoding.For(content); encoding != "" {
			if err := q.exec(`UPDATE sources SET encoding = ? WHERE id = ?`, encoding, id); err != nil {
				return err
			}
		}
	}
	// A released client names neither an encoding nor a language, so its user needs the setting to go on as before.
	return q.exec(`UPDATE accounts SET text_encoding = ?1 WHERE id IN (
		SELECT user_id FROM submissions JOIN sources ON sources.id = source_id WHERE encoding = ?1)`, textfile.CP949)
}

// fillProgramEncodings passes over a damaged manifest and a missing file, so that the rest still opens.
func fillProgramEncodings(q Queries, files *blob.Store) error {
	versions, err := allVersions(q)
	if err != nil {
		return err
	}
	encodings := map[blob.Hash]textfile.Encoding{}
	for _, v := range versions {
		manifest, err := q.Manifest(v.problemID, v.number)
		if err != nil {
			continue
		}
		changed := false
		for _, p := range programsOf(&manifest) {
			if p.Encoding, err = encodingOfProgram(*p, files, encodings); err != nil {
				return err
			}
			changed = changed || p.Encoding != ""
		}
		if !changed {
			continue
		}
		if err := q.exec(`UPDATE versions SET manifest = ?, verdict_key = ? WHERE problem_id = ? AND number = ?`,
			asJSON(&manifest), manifest.VerdictKey(), v.problemID, v.number); err != nil {
			return err
		}
	}
	return nil
}

// programsOf points to every program that a manifest of format 2 can have.
func programsOf(m *problem.Manifest) (programs []*program.Program) {
	if m.Reference != nil {
		programs = append(programs, m.Reference)
	}
	if m.Generator != nil {
		programs = append(programs, &m.Generator.Program)
	}
	for i := range m.Checking.Checkers {
		programs = append(programs, &m.Checking.Checkers[i])
	}
	for i := range m.Validators {
		programs = append(programs, &m.Validators[i].Program)
	}
	for i := range m.Examples {
		programs = append(programs, &m.Examples[i].Program)
	}
	return programs
}

// encodingOfProgram reads a file only if it is not yet among the known ones, since versions share most programs.
func encodingOfProgram(p program.Program, files *blob.Store, known map[blob.Hash]textfile.Encoding) (textfile.Encoding, error) {
	if len(p.Files) == 0 {
		return "", nil
	}
	hash := p.Files[0].Hash
	if _, seen := known[hash]; !seen {
		content, err := files.Read(hash)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		known[hash] = encodingInFormat2(content).For(content)
	}
	return known[hash], nil
}

// encodingInFormat2 is the rule by which formats 1 and 2 read a file that is not Unicode. It is for the programs that
// no notice speaks of: a problem's own, a source that still waits, and UTF-8 with stray bytes. It must not be improved,
// since its only purpose is to agree with those formats.
func encodingInFormat2(raw []byte) textfile.Encoding {
	// A file with zero bytes was kept only if it was UTF-16, in which they are the high halves of ASCII characters.
	var zeros [2]int
	for i, b := range raw {
		if b == 0 {
			zeros[i%2]++
		}
	}
	if zeros[0] > zeros[1] {
		return textfile.UTF16BE
	} else if zeros[1] > 0 {
		return textfile.UTF16LE
	}
	// Each of these counts the non-ASCII characters that fit an encoding, less those that do not.
	korean, unicode := 0, 0
	for i := 0; i < len(raw); i++ {
		switch lead := raw[i]; {
		case lead < utf8.RuneSelf:
		case i+1 == len(raw) || raw[i+1] < 0xA1:
			korean--
		case lead >= 0xB0 && lead <= 0xC8, lead >= 0xA1 && lead <= 0xA9:
			korean, i = korean+1, i+1
		default:
			korean, i = korean-1, i+1
		}
	}
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if raw = raw[size:]; size > 1 {
			unicode++
		} else if r == utf8.RuneError {
			unicode--
		}
	}
	switch {
	case korean > 0:
		return textfile.CP949
	case unicode > 0:
		return textfile.UTF8
	default:
		return textfile.Windows1252
	}
}
