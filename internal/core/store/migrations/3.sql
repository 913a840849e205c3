-- Format 3 has many courses, accounts with identities and enrolments, problems in many assignments, sources of several
-- files, and a row for each use of a stored file. All that the database held becomes course 1.
--
-- SQLite cannot change a table's keys in place, so such a table is made again under another name, filled, and renamed.

DROP TRIGGER stamp_submission;
DROP TRIGGER stamp_grading;

CREATE TABLE courses (
    id        INTEGER PRIMARY KEY,
    name      TEXT NOT NULL,
    time_zone TEXT NOT NULL,
    join_code TEXT NOT NULL,
    seed      INTEGER NOT NULL
) STRICT;
INSERT INTO courses (id, name, time_zone, join_code, seed)
SELECT id, name, time_zone, join_code, seed FROM course;
DROP TABLE course;

ALTER TABLE users RENAME TO accounts;
CREATE TABLE identities (
    provider TEXT NOT NULL,
    subject  TEXT NOT NULL,
    user_id  TEXT NOT NULL REFERENCES accounts,
    secret   TEXT NOT NULL,
    PRIMARY KEY (provider, subject)
) STRICT;
CREATE INDEX identities_by_user ON identities (user_id);
INSERT INTO identities (provider, subject, user_id, secret)
SELECT 'password', id, id, password_hash FROM accounts WHERE password_hash != '';

CREATE TABLE sections (
    id        TEXT PRIMARY KEY,
    course_id INTEGER NOT NULL REFERENCES courses,
    name      TEXT NOT NULL,
    UNIQUE (course_id, name),
    UNIQUE (course_id, id)
) STRICT;

CREATE TABLE enrolments (
    course_id  INTEGER NOT NULL REFERENCES courses,
    user_id    TEXT NOT NULL REFERENCES accounts,
    role       TEXT NOT NULL CHECK (role IN ('student', 'assistant', 'instructor')),
    section_id TEXT,
    active     INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (course_id, user_id),
    FOREIGN KEY (course_id, section_id) REFERENCES sections (course_id, id)
) STRICT;
CREATE INDEX enrolments_by_user ON enrolments (user_id);
INSERT INTO enrolments (course_id, user_id, role, active, created_at)
SELECT 1, id, role, active, created_at FROM accounts;

ALTER TABLE accounts ADD COLUMN administrator INTEGER NOT NULL DEFAULT 0;
ALTER TABLE accounts ADD COLUMN text_encoding TEXT NOT NULL DEFAULT '';
UPDATE accounts SET administrator = TRUE
WHERE id = (SELECT id FROM accounts WHERE role = 'instructor' AND active ORDER BY created_at, id LIMIT 1);
ALTER TABLE accounts DROP COLUMN role;
ALTER TABLE accounts DROP COLUMN password_hash;
ALTER TABLE accounts DROP COLUMN active;

CREATE TABLE course_problems (
    course_id  INTEGER NOT NULL REFERENCES courses,
    problem_id TEXT NOT NULL REFERENCES problems,
    feedback   TEXT NOT NULL CHECK (feedback IN ('verdict', 'counterexample', 'diagnosis')),
    published  INTEGER NOT NULL,
    PRIMARY KEY (course_id, problem_id)
) STRICT;
INSERT INTO course_problems (course_id, problem_id, feedback, published)
SELECT 1, id, feedback, published FROM problems;

CREATE TABLE new_problems (
    id         TEXT PRIMARY KEY,
    owner_id   INTEGER NOT NULL REFERENCES courses,
    title      TEXT NOT NULL,
    version    INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
INSERT INTO new_problems (id, owner_id, title, version, created_at)
SELECT id, 1, title, version, created_at FROM problems;
DROP TABLE problems;
ALTER TABLE new_problems RENAME TO problems;

CREATE TABLE source_files (
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    path      TEXT NOT NULL,
    content   BLOB NOT NULL,
    PRIMARY KEY (source_id, position)
) STRICT;
INSERT INTO source_files (source_id, position, path, content)
SELECT id, 0, file_name, content FROM sources;
ALTER TABLE sources DROP COLUMN file_name;
ALTER TABLE sources DROP COLUMN content;
-- fillSourceEncodings fills this column.
ALTER TABLE sources ADD COLUMN encoding TEXT NOT NULL DEFAULT '';

CREATE TABLE new_assignments (
    id              TEXT PRIMARY KEY,
    course_id       INTEGER NOT NULL REFERENCES courses,
    title           TEXT NOT NULL,
    opens_at        INTEGER NOT NULL,
    due_at          INTEGER NOT NULL,
    closes_at       INTEGER NOT NULL,
    penalty_percent REAL NOT NULL,
    max_attempts    INTEGER NOT NULL,
    languages       TEXT NOT NULL
) STRICT;
INSERT INTO new_assignments (id, course_id, title, opens_at, due_at, closes_at, penalty_percent, max_attempts, languages)
SELECT id, 1, title, opens_at, due_at, closes_at, penalty_percent, max_attempts, languages FROM assignments;
DROP TABLE assignments;
ALTER TABLE new_assignments RENAME TO assignments;

-- A problem was in at most one assignment, which all of its submissions and overrides counted for.
CREATE TABLE new_submissions (
    number        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    course_id     INTEGER NOT NULL,
    user_id       TEXT NOT NULL,
    problem_id    TEXT NOT NULL,
    assignment_id TEXT,
    source_id     INTEGER NOT NULL REFERENCES sources,
    language      TEXT NOT NULL,
    received_at   INTEGER NOT NULL,
    grading_id    INTEGER REFERENCES gradings,
    first_assignment_id TEXT,
    FOREIGN KEY (course_id, user_id) REFERENCES enrolments,
    FOREIGN KEY (course_id, problem_id) REFERENCES course_problems,
    FOREIGN KEY (assignment_id, problem_id) REFERENCES assignment_problems
) STRICT;
INSERT INTO new_submissions (number, id, course_id, user_id, problem_id, assignment_id, source_id, language, received_at, grading_id)
SELECT number, id, 1, user_id, problem_id, (SELECT assignment_id FROM assignment_problems WHERE problem_id = old.problem_id),
    source_id, language, received_at, grading_id FROM submissions old;
UPDATE new_submissions SET first_assignment_id = assignment_id;
DROP TABLE submissions;
ALTER TABLE new_submissions RENAME TO submissions;
CREATE INDEX submissions_by_user ON submissions (user_id, problem_id, number);
CREATE INDEX submissions_by_problem ON submissions (problem_id, number);
CREATE INDEX submissions_by_language ON submissions (language, number);
CREATE INDEX submissions_by_source ON submissions (source_id);

CREATE TABLE new_overrides (
    course_id     INTEGER NOT NULL,
    user_id       TEXT NOT NULL,
    problem_id    TEXT NOT NULL,
    assignment_id TEXT,
    points        REAL NOT NULL,
    reason        TEXT NOT NULL,
    FOREIGN KEY (course_id, user_id) REFERENCES enrolments,
    FOREIGN KEY (course_id, problem_id) REFERENCES course_problems,
    FOREIGN KEY (assignment_id, problem_id) REFERENCES assignment_problems ON DELETE CASCADE
) STRICT;
INSERT INTO new_overrides (course_id, user_id, problem_id, assignment_id, points, reason)
SELECT 1, user_id, problem_id, (SELECT assignment_id FROM assignment_problems WHERE problem_id = old.problem_id), points, reason FROM overrides old;
DROP TABLE overrides;
ALTER TABLE new_overrides RENAME TO overrides;
CREATE UNIQUE INDEX one_override_per_mark ON overrides (course_id, user_id, problem_id, coalesce(assignment_id, ''));

CREATE TABLE new_assignment_problems (
    assignment_id TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    problem_id    TEXT NOT NULL REFERENCES problems,
    position      INTEGER NOT NULL,
    points        REAL NOT NULL,
    PRIMARY KEY (assignment_id, problem_id)
) STRICT;
INSERT INTO new_assignment_problems (assignment_id, problem_id, position, points)
SELECT assignment_id, problem_id, position, points FROM assignment_problems;
DROP TABLE assignment_problems;
ALTER TABLE new_assignment_problems RENAME TO assignment_problems;

-- A rejudge that reused nothing was marked by the label of its jobs, and by one more job that never ran.
CREATE TABLE new_batches (
    id         TEXT PRIMARY KEY,
    course_id  INTEGER NOT NULL REFERENCES courses,
    kind       TEXT NOT NULL CHECK (kind IN ('rejudge', 'verify', 'challenge')),
    problem_id TEXT NOT NULL REFERENCES problems,
    version    INTEGER NOT NULL,
    reason     TEXT NOT NULL,
    rerun      INTEGER NOT NULL,
    state      TEXT NOT NULL CHECK (state IN ('open', 'applied', 'discarded')),
    created_at INTEGER NOT NULL
) STRICT;
INSERT INTO new_batches (id, course_id, kind, problem_id, version, reason, rerun, state, created_at)
SELECT id, 1, kind, problem_id, version, reason,
    kind = 'rejudge' AND EXISTS (SELECT 1 FROM jobs WHERE batch_id = old.id AND label = 'rerun'), state, created_at FROM batches old;
DROP TABLE batches;
ALTER TABLE new_batches RENAME TO batches;
DELETE FROM jobs WHERE label = 'rerun' AND grading_id IS NULL AND batch_id IN (SELECT id FROM batches WHERE rerun);
UPDATE jobs SET label = '' WHERE batch_id IN (SELECT id FROM batches WHERE rerun);

CREATE TABLE new_jobs (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    public_id  TEXT NOT NULL UNIQUE,
    kind       TEXT NOT NULL,
    state      TEXT NOT NULL CHECK (state IN ('queued', 'running', 'done', 'failed')),
    priority   INTEGER NOT NULL,
    turn       INTEGER NOT NULL,
    attempt    INTEGER NOT NULL DEFAULT 0,
    failures   INTEGER NOT NULL DEFAULT 0,
    not_before INTEGER NOT NULL DEFAULT 0,
    course_id  INTEGER NOT NULL REFERENCES courses,
    user_id    TEXT NOT NULL REFERENCES accounts,
    problem_id TEXT NOT NULL REFERENCES problems,
    version    INTEGER NOT NULL,
    source_id  INTEGER NOT NULL REFERENCES sources,
    language   TEXT NOT NULL,
    grading_id INTEGER REFERENCES gradings,
    batch_id   TEXT REFERENCES batches,
    label      TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    last_error TEXT NOT NULL DEFAULT '',
    details    TEXT NOT NULL,
    result     TEXT
) STRICT;
INSERT INTO new_jobs (id, public_id, kind, state, priority, turn, attempt, failures, not_before, user_id, problem_id, version, source_id, language,
    grading_id, batch_id, label, created_at, last_error, details, result, course_id)
SELECT id, public_id, kind, state, priority, turn, attempt, failures, not_before, user_id, problem_id, version, source_id, language,
    grading_id, batch_id, label, created_at, last_error, details, result, 1 FROM jobs;
-- The ids of deleted jobs stay used.
DELETE FROM sqlite_sequence WHERE name = 'new_jobs';
UPDATE sqlite_sequence SET name = 'new_jobs' WHERE name = 'jobs';
DROP TABLE jobs;
ALTER TABLE new_jobs RENAME TO jobs;
CREATE INDEX jobs_in_order ON jobs (state, priority, turn, id);
CREATE INDEX jobs_by_user ON jobs (user_id, kind, state);
CREATE INDEX jobs_by_source ON jobs (source_id);
CREATE INDEX jobs_by_grading ON jobs (grading_id) WHERE grading_id IS NOT NULL;
CREATE INDEX jobs_by_batch ON jobs (batch_id) WHERE batch_id IS NOT NULL;

CREATE TABLE new_log (
    id        INTEGER PRIMARY KEY,
    course_id INTEGER NOT NULL REFERENCES courses,
    at        INTEGER NOT NULL,
    user_id   TEXT REFERENCES accounts,
    entry     TEXT NOT NULL
) STRICT;
INSERT INTO new_log (id, course_id, at, user_id, entry)
SELECT id, 1, at, user_id, entry FROM log;
DROP TABLE log;
ALTER TABLE new_log RENAME TO log;

ALTER TABLE stamps RENAME TO revisions;
CREATE TRIGGER count_submission_change AFTER UPDATE ON submissions BEGIN
    INSERT INTO revisions (user_id, problem_id, value) VALUES (new.user_id, new.problem_id, 1) ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER count_grading_change AFTER UPDATE ON gradings BEGIN
    UPDATE revisions SET value = value + 1 WHERE (user_id, problem_id) = (SELECT user_id, problem_id FROM submissions WHERE number = new.submission);
END;

-- fillFileReferences fills this table.
CREATE TABLE file_references (
    hash       TEXT NOT NULL,
    problem_id TEXT REFERENCES problems ON DELETE CASCADE,
    grading_id INTEGER REFERENCES gradings ON DELETE CASCADE,
    job_id     INTEGER REFERENCES jobs ON DELETE CASCADE,
    CHECK ((problem_id IS NOT NULL) + (grading_id IS NOT NULL) + (job_id IS NOT NULL) = 1)
) STRICT;
CREATE UNIQUE INDEX files_of_problem ON file_references (problem_id, hash) WHERE problem_id IS NOT NULL;
CREATE UNIQUE INDEX files_of_grading ON file_references (grading_id, hash) WHERE grading_id IS NOT NULL;
CREATE UNIQUE INDEX files_of_job ON file_references (job_id, hash) WHERE job_id IS NOT NULL;
