-- Format 8 has sign-in links, the ids that rosters bring, and LTI.

ALTER TABLE tokens RENAME TO earlier_tokens;
CREATE TABLE tokens (
    id         TEXT PRIMARY KEY,
    hash       TEXT NOT NULL UNIQUE,
    kind       TEXT NOT NULL CHECK (kind IN ('setup', 'invitation', 'session', 'api', 'signin', 'registration')),
    user_id    TEXT REFERENCES accounts,
    label      TEXT NOT NULL,
    -- For a session of a member of staff who is looking at the students' view, the course's id. Otherwise 0.
    previewing INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    expires_at INTEGER,
    -- The course that a request means if it names none. It may be gone.
    course_id  INTEGER
) STRICT;
INSERT INTO tokens SELECT id, hash, kind, user_id, label, previewing, created_at, expires_at, course_id FROM earlier_tokens;
DROP TABLE earlier_tokens;
CREATE INDEX tokens_by_user ON tokens (user_id, kind);

-- The ids by which a learning system knows a student, as its roster brought them, for exporting grades back to it.
CREATE TABLE roster_identifiers (
    course_id INTEGER NOT NULL,
    user_id   TEXT NOT NULL,
    -- Which id it is, such as Canvas's own id for the user.
    kind      TEXT NOT NULL,
    value     TEXT NOT NULL,
    PRIMARY KEY (course_id, user_id, kind),
    FOREIGN KEY (course_id, user_id) REFERENCES enrolments ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- The keys with which the judge signs what it sends to learning systems. All are published. The newest is only
-- announced, so that platforms know it before it is used, and the one before it signs.
CREATE TABLE lti_keys (
    number      INTEGER PRIMARY KEY,
    -- An RSA key in PKCS #1.
    private_key BLOB NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;

-- The judge's registration with a learning system, which LTI calls a platform.
CREATE TABLE lti_platforms (
    id             TEXT PRIMARY KEY,
    name           TEXT NOT NULL,
    issuer         TEXT NOT NULL,
    client_id      TEXT NOT NULL,
    deployments    TEXT NOT NULL, -- JSON; the ids that may launch, and empty for any
    login_url      TEXT NOT NULL,
    token_url      TEXT NOT NULL,
    -- Empty if it is token_url.
    token_audience TEXT NOT NULL,
    keys_url       TEXT NOT NULL,
    -- The detail by which a person new to the judge gets an account that exists. Empty for none.
    match_by       TEXT NOT NULL,
    UNIQUE (issuer, client_id)
) STRICT;

-- A course's tie to a course of a platform, which LTI calls a context.
CREATE TABLE lti_courses (
    course_id      INTEGER PRIMARY KEY REFERENCES courses ON DELETE CASCADE,
    platform_id    TEXT NOT NULL REFERENCES lti_platforms ON DELETE CASCADE,
    deployment_id  TEXT NOT NULL,
    context_id     TEXT NOT NULL,
    title          TEXT NOT NULL,
    -- Where the platform lists the members, and the gradebook's columns. Each is empty if it does not offer that.
    members_url    TEXT NOT NULL,
    line_items_url TEXT NOT NULL,
    scopes         TEXT NOT NULL, -- JSON; what the judge may ask of the platform's gradebook
    -- When the members and columns were last read, and when they are to be read next.
    synced_at      INTEGER,
    sync_at        INTEGER NOT NULL,
    failure        TEXT NOT NULL, -- JSON; why the last reading failed
    -- No grade is sent before paused_until, since the platform is not answering. pauses counts such waits in a row.
    paused_until   INTEGER,
    pauses         INTEGER NOT NULL,
    pause_cause    TEXT NOT NULL, -- JSON
    UNIQUE (platform_id, deployment_id, context_id)
) STRICT;

-- What the platform last said of a person. Only a change in it changes their enrolment, so an instructor's own change holds.
CREATE TABLE lti_members (
    course_id INTEGER NOT NULL REFERENCES lti_courses ON DELETE CASCADE,
    -- The platform's id for the person.
    subject   TEXT NOT NULL,
    user_id   TEXT NOT NULL,
    role      TEXT NOT NULL,
    -- The role that its roster last gave, which may be lower than that of its launches. Empty until a roster has them.
    listed_as TEXT NOT NULL,
    -- An instructor had set their role here when the platform lowered its own, so the platform may not raise it again.
    set_here  INTEGER NOT NULL,
    active    INTEGER NOT NULL,
    PRIMARY KEY (course_id, user_id),
    UNIQUE (course_id, subject),
    FOREIGN KEY (course_id, user_id) REFERENCES enrolments ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- A column of the platform's gradebook, which gets an assignment's grades.
CREATE TABLE lti_line_items (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id     INTEGER NOT NULL REFERENCES lti_courses ON DELETE CASCADE,
    assignment_id TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    url           TEXT NOT NULL,
    UNIQUE (course_id, url)
) STRICT;

-- The queue of grades: each student's latest for a column. A newer grade takes the place of one that has not arrived.
CREATE TABLE lti_scores (
    line_item_id INTEGER NOT NULL REFERENCES lti_line_items ON DELETE CASCADE,
    user_id      TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    -- NULL takes back a grade that was sent.
    points       REAL,
    maximum      REAL NOT NULL,
    -- When the latest work that counts was handed in, so that the platform does not take the grade's arrival for that.
    submitted_at INTEGER,
    -- When to try next. NULL once the platform has this grade.
    due_at       INTEGER,
    -- The timestamp of the latest attempt. It only rises, so the platform can refuse an attempt that arrives late.
    stamped_at   INTEGER,
    failures     INTEGER NOT NULL,
    failure      TEXT NOT NULL, -- JSON; why the last attempt failed
    PRIMARY KEY (line_item_id, user_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX lti_scores_due ON lti_scores (line_item_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX lti_scores_by_user ON lti_scores (user_id);
