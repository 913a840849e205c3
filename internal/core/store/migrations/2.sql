-- Format 2 keeps every revision of a statement, knows which versions of a problem grade alike, and remembers
-- which forms have been acted on. Its JSON columns may hold fields that format 1 would drop. All of those are
-- optional, so the values of format 1 keep their meaning unchanged.

ALTER TABLE statements RENAME TO old_statements;
CREATE TABLE statements (
    problem_id TEXT NOT NULL REFERENCES problems,
    number     INTEGER NOT NULL,
    title      TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    statement  TEXT NOT NULL,
    PRIMARY KEY (problem_id, number)
) STRICT;
INSERT INTO statements (problem_id, number, title, created_at, statement)
SELECT p.id, 1, p.title,
    coalesce((SELECT max(at) FROM log WHERE entry ->> '$.id' = 'log.statement' AND entry ->> '$.args.Problem' = p.id), p.created_at),
    s.statement
FROM old_statements s JOIN problems p ON p.id = s.problem_id;
DROP TABLE old_statements;

ALTER TABLE versions ADD COLUMN verdict_key TEXT NOT NULL DEFAULT '';
CREATE INDEX versions_by_verdict_key ON versions (problem_id, number, verdict_key);

CREATE TABLE form_receipts (
    fingerprint TEXT PRIMARY KEY,
    created_at  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX form_receipts_by_age ON form_receipts (created_at);
