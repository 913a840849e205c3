-- Format 7 has rubrics, manual marks, comments, and checks for similar code.

CREATE TABLE rubrics (
    assignment_id   TEXT NOT NULL,
    problem_id      TEXT NOT NULL,
    points          REAL NOT NULL,
    starts_full     INTEGER NOT NULL,
    anonymous       INTEGER NOT NULL,
    assistants_mark INTEGER NOT NULL,
    takes_regrades  INTEGER NOT NULL,
    released        INTEGER NOT NULL,
    PRIMARY KEY (assignment_id, problem_id),
    FOREIGN KEY (assignment_id, problem_id) REFERENCES assignment_problems ON DELETE CASCADE
) STRICT;

CREATE TABLE rubric_items (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id TEXT NOT NULL,
    problem_id    TEXT NOT NULL,
    position      INTEGER NOT NULL,
    title         TEXT NOT NULL,
    points        REAL NOT NULL,
    FOREIGN KEY (assignment_id, problem_id) REFERENCES rubrics ON DELETE CASCADE
) STRICT;
CREATE INDEX rubric_items_by_rubric ON rubric_items (assignment_id, problem_id);

CREATE TABLE manual_marks (
    assignment_id TEXT NOT NULL,
    problem_id    TEXT NOT NULL,
    user_id       TEXT NOT NULL REFERENCES accounts,
    submission_id TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    seen_id       TEXT NOT NULL,
    items         TEXT NOT NULL,
    adjustment    REAL NOT NULL,
    note          TEXT NOT NULL,
    marker_id     TEXT NOT NULL REFERENCES accounts,
    marked_at     INTEGER NOT NULL,
    revision      TEXT NOT NULL,
    unread        INTEGER NOT NULL,
    PRIMARY KEY (assignment_id, problem_id, user_id),
    FOREIGN KEY (assignment_id, problem_id) REFERENCES rubrics ON DELETE CASCADE
) STRICT;
CREATE INDEX manual_marks_by_user ON manual_marks (user_id);
CREATE INDEX manual_marks_by_submission ON manual_marks (submission_id);

CREATE TABLE marking_shares (
    assignment_id TEXT NOT NULL,
    problem_id    TEXT NOT NULL,
    user_id       TEXT NOT NULL REFERENCES accounts,
    marker_id     TEXT NOT NULL REFERENCES accounts,
    PRIMARY KEY (assignment_id, problem_id, user_id),
    FOREIGN KEY (assignment_id, problem_id) REFERENCES rubrics ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE TABLE threads (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id     INTEGER NOT NULL REFERENCES courses,
    submission_id TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    user_id       TEXT NOT NULL REFERENCES accounts,
    regrade       INTEGER NOT NULL,
    file          INTEGER NOT NULL,
    first_line    INTEGER NOT NULL,
    last_line     INTEGER NOT NULL,
    released      INTEGER NOT NULL,
    unread        INTEGER NOT NULL,
    waiting_since INTEGER
) STRICT;
CREATE INDEX threads_by_submission ON threads (submission_id);
CREATE INDEX threads_by_user ON threads (user_id, unread);
CREATE INDEX threads_waiting ON threads (course_id, waiting_since) WHERE waiting_since IS NOT NULL;

CREATE TABLE comments (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    thread_id INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    user_id   TEXT NOT NULL REFERENCES accounts,
    at        INTEGER NOT NULL,
    edited    INTEGER NOT NULL,
    text      TEXT NOT NULL
) STRICT;
CREATE INDEX comments_by_thread ON comments (thread_id);

CREATE TABLE similarity_checks (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id    INTEGER NOT NULL,
    problem_id   TEXT NOT NULL,
    state        TEXT NOT NULL CHECK (state IN ('queued', 'done', 'failed')),
    starts       INTEGER NOT NULL DEFAULT 0,
    ended_at     INTEGER,
    summary      TEXT,
    failure      TEXT,
    FOREIGN KEY (course_id, problem_id) REFERENCES course_problems ON DELETE CASCADE
) STRICT;
CREATE UNIQUE INDEX similarity_checks_of_problem ON similarity_checks (course_id, problem_id, state = 'done');

CREATE TABLE similar_pairs (
    check_id  INTEGER NOT NULL REFERENCES similarity_checks ON DELETE CASCADE,
    earlier   INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    later     INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    score     REAL NOT NULL,
    identical INTEGER NOT NULL,
    tokens    INTEGER NOT NULL,
    details   TEXT NOT NULL,
    PRIMARY KEY (check_id, earlier, later)
) STRICT, WITHOUT ROWID;
CREATE INDEX similar_pairs_by_earlier ON similar_pairs (earlier);
CREATE INDEX similar_pairs_by_later ON similar_pairs (later);

CREATE TABLE dismissed_pairs (
    course_id    INTEGER NOT NULL,
    problem_id   TEXT NOT NULL,
    user_id      TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    other_id     TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    earlier      INTEGER NOT NULL,
    later        INTEGER NOT NULL,
    score        REAL NOT NULL,
    tokens       INTEGER NOT NULL,
    short        INTEGER NOT NULL,
    note         TEXT NOT NULL,
    dismissed_by TEXT REFERENCES accounts ON DELETE SET NULL,
    dismissed_at INTEGER NOT NULL,
    PRIMARY KEY (course_id, problem_id, user_id, other_id),
    FOREIGN KEY (course_id, problem_id) REFERENCES course_problems ON DELETE CASCADE
) STRICT;
