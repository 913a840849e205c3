-- Format 6 has many courses, sections' own dates, exams, and offers of problems.

ALTER TABLE courses ADD COLUMN ended_at INTEGER;
ALTER TABLE accounts ADD COLUMN family_name TEXT NOT NULL DEFAULT '';
ALTER TABLE accounts ADD COLUMN last_course_id INTEGER;
ALTER TABLE accounts ADD COLUMN had_password INTEGER NOT NULL DEFAULT 0;
UPDATE accounts SET had_password = TRUE WHERE id IN (SELECT user_id FROM identities UNION SELECT user_id FROM submissions);
ALTER TABLE tokens ADD COLUMN course_id INTEGER;
ALTER TABLE sections ADD COLUMN original_name TEXT NOT NULL DEFAULT '';
ALTER TABLE problems ADD COLUMN origin_id TEXT NOT NULL DEFAULT '';

-- There was only one course.
UPDATE tokens SET course_id = 1 WHERE kind IN ('api', 'session');

CREATE INDEX course_problems_by_problem ON course_problems (problem_id);
DROP INDEX submissions_by_user;
CREATE INDEX submissions_by_user ON submissions (user_id, problem_id, number, course_id, assignment_id, received_at, grading_id, id);

ALTER TABLE drafts RENAME TO earlier_drafts;
CREATE TABLE drafts (
    course_id  INTEGER NOT NULL,
    user_id    TEXT NOT NULL,
    problem_id TEXT NOT NULL,
    language   TEXT NOT NULL,
    -- Rises with every change, so that a page which has not seen the latest cannot overwrite it.
    revision   INTEGER NOT NULL,
    -- The random id of the page that made the latest change.
    writer     TEXT NOT NULL,
    saved_at   INTEGER NOT NULL,
    source     TEXT NOT NULL, -- JSON
    -- The exam that it was written in, or empty. An exam has its own rows, so that it overwrites no earlier draft.
    exam_id    TEXT NOT NULL,
    PRIMARY KEY (course_id, user_id, problem_id, language, exam_id),
    FOREIGN KEY (course_id, user_id) REFERENCES enrolments ON DELETE CASCADE,
    FOREIGN KEY (course_id, problem_id) REFERENCES course_problems ON DELETE CASCADE
) STRICT;
INSERT INTO drafts SELECT *, '' FROM earlier_drafts ORDER BY rowid;
DROP TABLE earlier_drafts;

-- A section's own times for an assignment, in place of the assignment's.
CREATE TABLE section_dates (
    assignment_id TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    section_id    TEXT NOT NULL REFERENCES sections ON DELETE CASCADE,
    opens_at      INTEGER NOT NULL,
    due_at        INTEGER NOT NULL,
    closes_at     INTEGER NOT NULL,
    PRIMARY KEY (assignment_id, section_id)
) STRICT;

-- What makes an assignment timed. Its window is from the assignment's opens_at to its due_at.
CREATE TABLE exams (
    assignment_id  TEXT PRIMARY KEY REFERENCES assignments ON DELETE CASCADE,
    -- How long a student has once they start. 0 means until the window ends.
    minutes        INTEGER NOT NULL,
    -- Empty if none is needed.
    access_code    TEXT NOT NULL,
    addresses      TEXT NOT NULL, -- JSON; networks in CIDR notation, and empty for anywhere
    -- Students get only verdicts until the exam has ended for everyone.
    holds_feedback INTEGER NOT NULL,
    -- Empty for no scoreboard.
    ranking        TEXT NOT NULL CHECK (ranking IN ('', 'points', 'icpc')),
    freeze_minutes INTEGER NOT NULL,
    -- Set once staff have shown what the freeze held back.
    revealed       INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE extra_times (
    assignment_id TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    user_id       TEXT NOT NULL REFERENCES accounts,
    minutes       INTEGER NOT NULL,
    PRIMARY KEY (assignment_id, user_id)
) STRICT;

-- A student who has started an exam.
CREATE TABLE sittings (
    assignment_id TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    user_id       TEXT NOT NULL REFERENCES accounts,
    -- The section in whose window they started, which still counts if they change section. Empty for none. It may be gone.
    section_id    TEXT NOT NULL,
    first_started_at INTEGER NOT NULL,
    -- NULL while they may start afresh.
    started_at    INTEGER,
    -- Set if they ended it before their time ran out.
    finished_at   INTEGER,
    PRIMARY KEY (assignment_id, user_id)
) STRICT;
CREATE INDEX sittings_by_user ON sittings (user_id);

-- The times at which the server was not running. An exam's clock stands still for them.
CREATE TABLE outages (
    began_at INTEGER PRIMARY KEY,
    ended_at INTEGER NOT NULL
) STRICT;

-- What staff have told those who work on an assignment.
CREATE TABLE announcements (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    -- NULL for every section.
    section_id    TEXT REFERENCES sections ON DELETE CASCADE,
    user_id       TEXT NOT NULL REFERENCES accounts,
    at            INTEGER NOT NULL,
    text          TEXT NOT NULL
) STRICT;
CREATE INDEX announcements_by_assignment ON announcements (assignment_id);

-- A problem that its owner has offered to a colleague, who may add it to a course that they teach.
CREATE TABLE problem_offers (
    problem_id TEXT NOT NULL REFERENCES problems ON DELETE CASCADE,
    user_id    TEXT NOT NULL REFERENCES accounts,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (problem_id, user_id)
) STRICT;

-- The ids of erased courses. None is given out again, so that an old page or script cannot reach a new course.
CREATE TABLE erased_courses (
    id        INTEGER PRIMARY KEY,
    erased_at INTEGER NOT NULL
) STRICT;
