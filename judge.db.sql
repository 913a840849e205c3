-- The judge's whole schema. The format version is user_version, set at the end.
-- internal/core/store/migrations brings an older database to the same shape.
-- Times are milliseconds since 1970, UTC. Columns marked JSON hold types from internal/value/job and internal/base/message.

-- One installation serves one course, so this table has one row.
CREATE TABLE course (
    id        INTEGER PRIMARY KEY CHECK (id = 1),
    name      TEXT NOT NULL,
    time_zone TEXT NOT NULL,
    -- Empty while joining is closed.
    join_code TEXT NOT NULL,
    -- Mixed into generated tests, so that their answers cannot be looked up.
    seed      INTEGER NOT NULL
) STRICT;

CREATE TABLE users (
    id             TEXT PRIMARY KEY,
    -- The sign-in name, in lower case.
    name           TEXT NOT NULL UNIQUE,
    full_name      TEXT NOT NULL,
    student_number TEXT NOT NULL,
    email          TEXT NOT NULL,
    role           TEXT NOT NULL CHECK (role IN ('student', 'assistant', 'instructor')),
    -- Argon2id; empty until an invitation is accepted.
    password_hash  TEXT NOT NULL,
    active         INTEGER NOT NULL,
    created_at     INTEGER NOT NULL
) STRICT;

-- Every secret that stands for a user. Only its SHA-256 is kept.
CREATE TABLE tokens (
    id         TEXT PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    kind       TEXT NOT NULL CHECK (kind IN ('setup', 'invitation', 'session', 'api')),
    user_id    TEXT REFERENCES users,
    label      TEXT NOT NULL,
    -- A session of a member of staff who is looking at the students' view.
    previewing INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    expires_at INTEGER
) STRICT;
CREATE INDEX tokens_by_user ON tokens (user_id, kind);

CREATE TABLE problems (
    id         TEXT PRIMARY KEY,
    -- Empty for the built-in problem, whose texts come with the judge in every language.
    title      TEXT NOT NULL,
    feedback   TEXT NOT NULL CHECK (feedback IN ('verdict', 'counterexample', 'diagnosis')),
    published  INTEGER NOT NULL,
    version    INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

-- What students read, which can change without a new version. Every revision is kept, and the highest number is the
-- current one. It names its pictures by content hash.
CREATE TABLE statements (
    problem_id TEXT NOT NULL REFERENCES problems,
    number     INTEGER NOT NULL,
    -- The problem's title when this revision was saved.
    title      TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    statement  TEXT NOT NULL, -- JSON
    PRIMARY KEY (problem_id, number)
) STRICT;

-- A version never changes. Its manifest names tests and programs, which are kept by content hash beside the database.
CREATE TABLE versions (
    problem_id TEXT NOT NULL REFERENCES problems,
    number     INTEGER NOT NULL,
    -- For each kind of job, the languages of the problem's own programs, which a worker must have.
    needs      TEXT NOT NULL, -- JSON
    manifest   TEXT NOT NULL, -- JSON
    change     TEXT NOT NULL, -- JSON
    created_at INTEGER NOT NULL,
    -- Equal for versions that give every program the same verdict and score.
    verdict_key TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (problem_id, number)
) STRICT;
-- Lists read the key from here, and so need not step over the manifest.
CREATE INDEX versions_by_verdict_key ON versions (problem_id, number, verdict_key);

-- Programs, byte for byte as they arrived.
CREATE TABLE sources (
    id        INTEGER PRIMARY KEY,
    file_name TEXT NOT NULL,
    language  TEXT NOT NULL,
    content   BLOB NOT NULL
) STRICT;

CREATE TABLE submissions (
    -- The order of arrival. Only id appears in URLs.
    number        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    user_id       TEXT NOT NULL REFERENCES users,
    problem_id    TEXT NOT NULL REFERENCES problems,
    source_id     INTEGER NOT NULL REFERENCES sources,
    language      TEXT NOT NULL,
    received_at   INTEGER NOT NULL,
    -- The current grading.
    grading_id    INTEGER REFERENCES gradings
) STRICT;
CREATE INDEX submissions_by_user ON submissions (user_id, problem_id, number);
CREATE INDEX submissions_by_problem ON submissions (problem_id, number);
CREATE INDEX submissions_by_language ON submissions (language, number);

-- Work on many programs at once: a rejudge, a run of the example programs, or a challenge.
CREATE TABLE batches (
    id         TEXT PRIMARY KEY,
    kind       TEXT NOT NULL CHECK (kind IN ('rejudge', 'verify', 'challenge')),
    problem_id TEXT NOT NULL REFERENCES problems,
    version    INTEGER NOT NULL,
    -- Why a rejudge was made, as its students are told.
    reason     TEXT NOT NULL,
    state      TEXT NOT NULL CHECK (state IN ('open', 'applied', 'discarded')),
    created_at INTEGER NOT NULL
) STRICT;

-- One submission against one version. The short columns repeat what lists need of the report.
CREATE TABLE gradings (
    id          INTEGER PRIMARY KEY,
    submission  INTEGER NOT NULL REFERENCES submissions,
    version     INTEGER NOT NULL,
    batch_id    TEXT REFERENCES batches,
    -- Empty until the grading ends.
    verdict     TEXT NOT NULL DEFAULT '',
    score       REAL NOT NULL DEFAULT 0,
    failed_test TEXT NOT NULL DEFAULT '',
    diagnosis   TEXT NOT NULL DEFAULT '',
    -- When it became the current grading; NULL in a rejudge that has not been applied.
    current_at  INTEGER,
    -- The grading that it replaced then.
    replaced_id INTEGER REFERENCES gradings
) STRICT;
CREATE INDEX gradings_by_submission ON gradings (submission);
CREATE INDEX gradings_by_batch ON gradings (batch_id) WHERE batch_id IS NOT NULL;
CREATE INDEX gradings_by_verdict ON gradings (verdict, submission);
CREATE INDEX gradings_by_diagnosis ON gradings (diagnosis, submission);

-- A stamp rises with every change to a user's submissions to a problem, or to their gradings. What was worked out
-- from them holds until then.
CREATE TABLE stamps (
    user_id    TEXT NOT NULL REFERENCES users,
    problem_id TEXT NOT NULL REFERENCES problems,
    value      INTEGER NOT NULL,
    PRIMARY KEY (user_id, problem_id)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER stamp_submission AFTER UPDATE ON submissions BEGIN
    INSERT INTO stamps VALUES (new.user_id, new.problem_id, 1) ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER stamp_grading AFTER UPDATE ON gradings BEGIN
    UPDATE stamps SET value = value + 1 WHERE (user_id, problem_id) = (SELECT user_id, problem_id FROM submissions WHERE number = new.submission);
END;

-- The long parts of a grading, kept apart so that lists read few pages.
CREATE TABLE reports (
    grading_id  INTEGER PRIMARY KEY REFERENCES gradings,
    report      TEXT NOT NULL, -- JSON
    explanation TEXT           -- JSON
) STRICT;

-- The queue. A job whose result belongs to a grading is deleted when it is done; the others keep theirs.
CREATE TABLE jobs (
    -- Never reused, so that a late result cannot be taken for another job's.
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    public_id  TEXT NOT NULL UNIQUE,
    kind       TEXT NOT NULL,
    state      TEXT NOT NULL CHECK (state IN ('queued', 'running', 'done', 'failed')),
    -- Jobs are taken in the order of priority, turn and id. Each user's jobs get successive turns.
    priority   INTEGER NOT NULL,
    turn       INTEGER NOT NULL,
    attempt    INTEGER NOT NULL DEFAULT 0,
    failures   INTEGER NOT NULL DEFAULT 0,
    not_before INTEGER NOT NULL DEFAULT 0,
    user_id    TEXT NOT NULL REFERENCES users,
    problem_id TEXT NOT NULL REFERENCES problems,
    version    INTEGER NOT NULL,
    source_id  INTEGER NOT NULL REFERENCES sources,
    language   TEXT NOT NULL,
    grading_id INTEGER REFERENCES gradings,
    batch_id   TEXT REFERENCES batches,
    -- What the job is about within its batch: an example's path or a submission's id.
    label      TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    last_error TEXT NOT NULL DEFAULT '',
    details    TEXT NOT NULL, -- JSON
    result     TEXT           -- JSON
) STRICT;
CREATE INDEX jobs_in_order ON jobs (state, priority, turn, id);
CREATE INDEX jobs_by_user ON jobs (user_id, kind, state);
CREATE INDEX jobs_by_source ON jobs (source_id);
CREATE INDEX jobs_by_grading ON jobs (grading_id) WHERE grading_id IS NOT NULL;
CREATE INDEX jobs_by_batch ON jobs (batch_id) WHERE batch_id IS NOT NULL;
CREATE INDEX submissions_by_source ON submissions (source_id);

CREATE TABLE assignments (
    id              TEXT PRIMARY KEY,
    title           TEXT NOT NULL,
    opens_at        INTEGER NOT NULL,
    due_at          INTEGER NOT NULL,
    closes_at       INTEGER NOT NULL,
    -- Percent of the score lost for each day, or part of one, after due_at.
    penalty_percent REAL NOT NULL,
    -- For each problem; 0 means no limit.
    max_attempts    INTEGER NOT NULL,
    languages       TEXT NOT NULL -- JSON; empty means all
) STRICT;

-- A problem belongs to at most one assignment, so a submission needs no choice of which it is for.
CREATE TABLE assignment_problems (
    problem_id    TEXT PRIMARY KEY REFERENCES problems,
    assignment_id TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    points        REAL NOT NULL
) STRICT;

CREATE TABLE extensions (
    assignment_id TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    user_id       TEXT NOT NULL REFERENCES users,
    due_at        INTEGER NOT NULL,
    PRIMARY KEY (assignment_id, user_id)
) STRICT;

-- Points that an instructor set by hand, in place of the computed ones.
CREATE TABLE overrides (
    problem_id TEXT NOT NULL REFERENCES problems,
    user_id    TEXT NOT NULL REFERENCES users,
    points     REAL NOT NULL,
    reason     TEXT NOT NULL,
    PRIMARY KEY (problem_id, user_id)
) STRICT;

-- Changes to grades, tests and roles.
CREATE TABLE log (
    id      INTEGER PRIMARY KEY,
    at      INTEGER NOT NULL,
    -- NULL for a change made by a command.
    user_id TEXT REFERENCES users,
    entry   TEXT NOT NULL -- JSON
) STRICT;

-- The forms that have changed something in the last 30 days, so that one that is sent again is not acted on again.
CREATE TABLE form_receipts (
    -- A hash of the page's random id, the sender, and all that was sent.
    fingerprint TEXT PRIMARY KEY,
    created_at  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX form_receipts_by_age ON form_receipts (created_at);

PRAGMA user_version = 2;
