-- The judge's whole schema. The format version is user_version, set at the end.
-- internal/core/store/migrations brings an older database to the same shape.
-- Times are milliseconds since 1970, UTC. Columns marked JSON hold types from internal/value and internal/base/message.

-- An installation starts with course 1.
CREATE TABLE courses (
    id        INTEGER PRIMARY KEY,
    name      TEXT NOT NULL,
    time_zone TEXT NOT NULL,
    -- Empty while joining is closed.
    join_code TEXT NOT NULL,
    -- Mixed into generated tests, so that their answers cannot be looked up.
    seed      INTEGER NOT NULL,
    -- An ended course is read-only.
    ended_at  INTEGER
) STRICT;

-- A person, in every course that they are in. Columns named user_id refer to this table.
CREATE TABLE accounts (
    id             TEXT PRIMARY KEY,
    -- The sign-in name, in lower case.
    name           TEXT NOT NULL UNIQUE,
    full_name      TEXT NOT NULL,
    student_number TEXT NOT NULL,
    email          TEXT NOT NULL,
    created_at     INTEGER NOT NULL,
    -- An administrator may manage an account whatever courses it is in.
    administrator  INTEGER NOT NULL DEFAULT 0,
    -- How to read this person's files that are not Unicode. Empty means that their language decides.
    text_encoding  TEXT NOT NULL DEFAULT '',
    -- The part of full_name to sort by. Empty where it is not known.
    family_name    TEXT NOT NULL DEFAULT '',
    -- The course that they last chose, in which a new session starts. It may be gone.
    last_course_id INTEGER,
    -- Set by its first identity of any kind. It stays set when a reset takes that away, since the account may hold work by then.
    had_password   INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The ways in which an account signs in. An account with none has yet to accept its invitation.
CREATE TABLE identities (
    -- Who vouches for the subject: 'password' for the judge itself, or else the address of an outside issuer,
    -- after 'lti ' if that is a learning system.
    provider TEXT NOT NULL,
    -- The provider's own id for the person. For a password it is the account's id.
    subject  TEXT NOT NULL,
    user_id  TEXT NOT NULL REFERENCES accounts,
    -- The Argon2id hash of a password, and empty for any other provider.
    secret   TEXT NOT NULL,
    PRIMARY KEY (provider, subject)
) STRICT;
CREATE INDEX identities_by_user ON identities (user_id);

CREATE TABLE sections (
    id        TEXT PRIMARY KEY,
    course_id INTEGER NOT NULL REFERENCES courses,
    name      TEXT NOT NULL,
    -- What it was called before it was first renamed, by which a roster still finds it. Empty until then.
    original_name TEXT NOT NULL DEFAULT '',
    UNIQUE (course_id, name),
    UNIQUE (course_id, id)
) STRICT;

-- An account's role in one course.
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

-- Every secret that stands for a user, or lets someone set something up. Only its SHA-256 is kept.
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
CREATE INDEX tokens_by_user ON tokens (user_id, kind);

CREATE TABLE problems (
    id         TEXT PRIMARY KEY,
    -- The course whose instructors may change the problem.
    owner_id   INTEGER NOT NULL REFERENCES courses,
    -- Empty for the built-in problem, whose texts come with the judge in every language.
    title      TEXT NOT NULL,
    version    INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    -- For a copy made for a new term, the id of the first problem in its line of copies. That one may be gone.
    -- For an import that did not get its package's name as its id, that name. A later import finds the problem by it.
    origin_id  TEXT NOT NULL DEFAULT ''
) STRICT;

-- The problems that a course has: its own, and those shared with it. Its staff see their hidden tests.
CREATE TABLE course_problems (
    course_id  INTEGER NOT NULL REFERENCES courses,
    problem_id TEXT NOT NULL REFERENCES problems,
    feedback   TEXT NOT NULL CHECK (feedback IN ('verdict', 'counterexample', 'diagnosis')),
    published  INTEGER NOT NULL,
    PRIMARY KEY (course_id, problem_id)
) STRICT;
CREATE INDEX course_problems_by_problem ON course_problems (problem_id);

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

-- A program that was submitted or run.
CREATE TABLE sources (
    id       INTEGER PRIMARY KEY,
    language TEXT NOT NULL,
    -- The encoding that its first file is read in. Empty for a file in Unicode.
    encoding TEXT NOT NULL DEFAULT ''
) STRICT;

-- A program's files, byte for byte as they arrived. The one at position 0 is the one to run.
CREATE TABLE source_files (
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    position  INTEGER NOT NULL,
    -- Empty for pasted text.
    path      TEXT NOT NULL,
    content   BLOB NOT NULL,
    PRIMARY KEY (source_id, position)
) STRICT;

CREATE TABLE submissions (
    -- The order of arrival. Only id appears in URLs.
    number        INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    course_id     INTEGER NOT NULL,
    user_id       TEXT NOT NULL,
    problem_id    TEXT NOT NULL,
    -- NULL for practice.
    assignment_id TEXT,
    source_id     INTEGER NOT NULL REFERENCES sources,
    language      TEXT NOT NULL,
    received_at   INTEGER NOT NULL,
    -- The current grading.
    grading_id    INTEGER REFERENCES gradings,
    -- The first assignment that it counted for, to which it returns if the problem does. That one may have been deleted.
    first_assignment_id TEXT,
    FOREIGN KEY (course_id, user_id) REFERENCES enrolments,
    FOREIGN KEY (course_id, problem_id) REFERENCES course_problems,
    FOREIGN KEY (assignment_id, problem_id) REFERENCES assignment_problems
) STRICT;
-- It has all that a mark needs of a submission, so that a student's, which lie scattered, are read from a few pages.
CREATE INDEX submissions_by_user ON submissions (user_id, problem_id, number, course_id, assignment_id, received_at, grading_id, id);
CREATE INDEX submissions_by_problem ON submissions (problem_id, number);
CREATE INDEX submissions_by_language ON submissions (language, number);
CREATE INDEX submissions_by_source ON submissions (source_id);

-- Work on many programs at once: a rejudge, a run of the example programs, or a challenge.
CREATE TABLE batches (
    id         TEXT PRIMARY KEY,
    course_id  INTEGER NOT NULL REFERENCES courses,
    kind       TEXT NOT NULL CHECK (kind IN ('rejudge', 'verify', 'challenge')),
    problem_id TEXT NOT NULL REFERENCES problems,
    version    INTEGER NOT NULL,
    -- Why a rejudge was made, as its students are told.
    reason     TEXT NOT NULL,
    -- Set for a rejudge that reuses no earlier result and no explanation.
    rerun      INTEGER NOT NULL,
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
    -- The diagnosis's id, after 'named.' if the mistake is an instructor's.
    diagnosis   TEXT NOT NULL DEFAULT '',
    -- When it became the current grading; NULL in a rejudge that has not been applied.
    current_at  INTEGER,
    -- The grading that it replaced then.
    replaced_id INTEGER REFERENCES gradings,
    -- Equal for wrong programs that behave alike. It is empty until the explanation has one.
    fingerprint TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX gradings_by_submission ON gradings (submission);
CREATE INDEX gradings_by_batch ON gradings (batch_id) WHERE batch_id IS NOT NULL;
CREATE INDEX gradings_by_verdict ON gradings (verdict, submission);
CREATE INDEX gradings_by_diagnosis ON gradings (diagnosis, submission);

-- A counter that rises with every change to a user's submissions to a problem, or to their gradings. What is worked
-- out from them holds until it does.
CREATE TABLE revisions (
    user_id    TEXT NOT NULL REFERENCES accounts,
    problem_id TEXT NOT NULL REFERENCES problems,
    value      INTEGER NOT NULL,
    PRIMARY KEY (user_id, problem_id)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER count_submission_change AFTER UPDATE ON submissions BEGIN
    INSERT INTO revisions (user_id, problem_id, value) VALUES (new.user_id, new.problem_id, 1) ON CONFLICT DO UPDATE SET value = value + 1;
END;
CREATE TRIGGER count_grading_change AFTER UPDATE ON gradings BEGIN
    UPDATE revisions SET value = value + 1 WHERE (user_id, problem_id) = (SELECT user_id, problem_id FROM submissions WHERE number = new.submission);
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
    -- Jobs are taken in the order of priority, turn and id, except that a cheap submission may overtake a costly one.
    -- Each user's jobs get successive turns.
    -- The priorities are 0 for a verdict, 1 for a custom run, 2 for an explanation, 3 for a rejudge and 4 for an audit.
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

CREATE TABLE assignments (
    id              TEXT PRIMARY KEY,
    course_id       INTEGER NOT NULL REFERENCES courses,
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

-- A problem can be in many assignments. Each has its own submissions, points and overrides for it.
CREATE TABLE assignment_problems (
    assignment_id TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    problem_id    TEXT NOT NULL REFERENCES problems,
    position      INTEGER NOT NULL,
    points        REAL NOT NULL,
    PRIMARY KEY (assignment_id, problem_id)
) STRICT;

CREATE TABLE extensions (
    assignment_id TEXT NOT NULL REFERENCES assignments ON DELETE CASCADE,
    user_id       TEXT NOT NULL REFERENCES accounts,
    due_at        INTEGER NOT NULL,
    PRIMARY KEY (assignment_id, user_id)
) STRICT;

-- Points that an instructor set by hand, in place of the computed ones. They go when the problem leaves the assignment.
CREATE TABLE overrides (
    course_id     INTEGER NOT NULL,
    user_id       TEXT NOT NULL,
    problem_id    TEXT NOT NULL,
    -- NULL for practice.
    assignment_id TEXT,
    points        REAL NOT NULL,
    reason        TEXT NOT NULL,
    FOREIGN KEY (course_id, user_id) REFERENCES enrolments,
    FOREIGN KEY (course_id, problem_id) REFERENCES course_problems,
    FOREIGN KEY (assignment_id, problem_id) REFERENCES assignment_problems ON DELETE CASCADE
) STRICT;
CREATE UNIQUE INDEX one_override_per_mark ON overrides (course_id, user_id, problem_id, coalesce(assignment_id, ''));

-- Every use of a file under files/. A backup copies these files, and the clean-up keeps them. Each row has one owner,
-- and goes with it.
CREATE TABLE file_references (
    hash       TEXT NOT NULL,
    -- For the files of any version or statement of a problem.
    problem_id TEXT REFERENCES problems ON DELETE CASCADE,
    -- For a large counterexample in a grading's explanation, or in a job's result.
    grading_id INTEGER REFERENCES gradings ON DELETE CASCADE,
    job_id     INTEGER REFERENCES jobs ON DELETE CASCADE,
    CHECK ((problem_id IS NOT NULL) + (grading_id IS NOT NULL) + (job_id IS NOT NULL) = 1)
) STRICT;
CREATE UNIQUE INDEX files_of_problem ON file_references (problem_id, hash) WHERE problem_id IS NOT NULL;
CREATE UNIQUE INDEX files_of_grading ON file_references (grading_id, hash) WHERE grading_id IS NOT NULL;
CREATE UNIQUE INDEX files_of_job ON file_references (job_id, hash) WHERE job_id IS NOT NULL;

-- Changes to grades, tests and roles.
CREATE TABLE log (
    id        INTEGER PRIMARY KEY,
    course_id INTEGER NOT NULL REFERENCES courses,
    at        INTEGER NOT NULL,
    -- NULL for a change made by a command.
    user_id   TEXT REFERENCES accounts,
    entry     TEXT NOT NULL -- JSON
) STRICT;

-- The forms that have changed something in the last 30 days, so that one that is sent again is not acted on again.
CREATE TABLE form_receipts (
    -- A hash of the page's random id, the sender, and all that was sent.
    fingerprint TEXT PRIMARY KEY,
    created_at  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX form_receipts_by_age ON form_receipts (created_at);

-- What a person has in their editor for a problem. Each language has its own row, so that trying another loses nothing.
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

-- How a problem in an assignment is marked by hand.
CREATE TABLE rubrics (
    assignment_id   TEXT NOT NULL,
    problem_id      TEXT NOT NULL,
    -- The manual points, which come on top of the problem's automatic ones. 0 means comments only.
    points          REAL NOT NULL,
    -- Set if a mark starts from all the points, and not from 0.
    starts_full     INTEGER NOT NULL,
    -- Set if the pages for marking show no student's name.
    anonymous       INTEGER NOT NULL,
    assistants_mark INTEGER NOT NULL,
    takes_regrades  INTEGER NOT NULL,
    -- Until it is set, no student sees a mark, and no total has one.
    released        INTEGER NOT NULL,
    PRIMARY KEY (assignment_id, problem_id),
    FOREIGN KEY (assignment_id, problem_id) REFERENCES assignment_problems ON DELETE CASCADE
) STRICT;

CREATE TABLE rubric_items (
    -- Never reused, since a mark may still list an item that is gone.
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id TEXT NOT NULL,
    problem_id    TEXT NOT NULL,
    position      INTEGER NOT NULL,
    title         TEXT NOT NULL,
    -- Negative for a deduction.
    points        REAL NOT NULL,
    FOREIGN KEY (assignment_id, problem_id) REFERENCES rubrics ON DELETE CASCADE
) STRICT;
CREATE INDEX rubric_items_by_rubric ON rubric_items (assignment_id, problem_id);

-- What a marker chose for one student. The points are not stored, but worked out from the rubric as it is now.
CREATE TABLE manual_marks (
    assignment_id TEXT NOT NULL,
    problem_id    TEXT NOT NULL,
    user_id       TEXT NOT NULL REFERENCES accounts,
    -- The submission that was read.
    submission_id TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    -- The submission that was the one to mark at that time. Once a third one is, the mark is outdated.
    seen_id       TEXT NOT NULL,
    items         TEXT NOT NULL, -- JSON; ids of rubric_items
    adjustment    REAL NOT NULL,
    note          TEXT NOT NULL,
    marker_id     TEXT NOT NULL REFERENCES accounts,
    marked_at     INTEGER NOT NULL,
    -- Random, and new with every change, so that a marker who has not seen the latest cannot overwrite it.
    revision      TEXT NOT NULL,
    -- Set until the student has seen the mark as it is now.
    unread        INTEGER NOT NULL,
    PRIMARY KEY (assignment_id, problem_id, user_id),
    FOREIGN KEY (assignment_id, problem_id) REFERENCES rubrics ON DELETE CASCADE
) STRICT;
CREATE INDEX manual_marks_by_user ON manual_marks (user_id);
CREATE INDEX manual_marks_by_submission ON manual_marks (submission_id);

-- Who is to mark whom. It guides the markers, and gives nobody any right.
CREATE TABLE marking_shares (
    assignment_id TEXT NOT NULL,
    problem_id    TEXT NOT NULL,
    user_id       TEXT NOT NULL REFERENCES accounts,
    marker_id     TEXT NOT NULL REFERENCES accounts,
    PRIMARY KEY (assignment_id, problem_id, user_id),
    FOREIGN KEY (assignment_id, problem_id) REFERENCES rubrics ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- A comment on a submission, or a request to regrade it, with the replies.
CREATE TABLE threads (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id     INTEGER NOT NULL REFERENCES courses,
    submission_id TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
    -- Whose submission it is.
    user_id       TEXT NOT NULL REFERENCES accounts,
    regrade       INTEGER NOT NULL,
    -- The file's position in the source, and its lines from 1. first_line is 0 for the whole submission.
    file          INTEGER NOT NULL,
    first_line    INTEGER NOT NULL,
    last_line     INTEGER NOT NULL,
    released      INTEGER NOT NULL,
    -- Set until the student has seen what staff last wrote.
    unread        INTEGER NOT NULL,
    -- When the student wrote what staff have yet to answer. NULL if nothing waits.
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
    -- Set if the text was changed after the student could read it.
    edited    INTEGER NOT NULL,
    -- Markdown.
    text      TEXT NOT NULL
) STRICT;
CREATE INDEX comments_by_thread ON comments (thread_id);

-- A comparison of the students' programs for one problem. A problem has at most one that is done, whose result is shown,
-- and one other, which is to replace it.
CREATE TABLE similarity_checks (
    -- Never reused, so that a late result cannot be taken for another check's.
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id    INTEGER NOT NULL,
    problem_id   TEXT NOT NULL,
    -- It stays queued while it runs, so the next server takes it up.
    state        TEXT NOT NULL CHECK (state IN ('queued', 'done', 'failed')),
    -- How often it was begun, apart from the times when the server was then shut down in good order.
    starts       INTEGER NOT NULL DEFAULT 0,
    ended_at     INTEGER,
    summary      TEXT, -- JSON; set when it is done
    failure      TEXT, -- JSON; set when it has failed
    FOREIGN KEY (course_id, problem_id) REFERENCES course_problems ON DELETE CASCADE
) STRICT;
CREATE UNIQUE INDEX similarity_checks_of_problem ON similarity_checks (course_id, problem_id, state = 'done');

-- The most similar submissions of two students, or two with the same rare mistake. One may be another course's, and the
-- row goes if that is erased.
CREATE TABLE similar_pairs (
    check_id  INTEGER NOT NULL REFERENCES similarity_checks ON DELETE CASCADE,
    -- The submission that arrived first, and the other.
    earlier   INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    later     INTEGER NOT NULL REFERENCES submissions ON DELETE CASCADE,
    -- From 0 to 1. It is 0 for a pair that is kept only for a mistake.
    score     REAL NOT NULL,
    -- Set if their files have the same text.
    identical INTEGER NOT NULL,
    -- The length of the shorter program.
    tokens    INTEGER NOT NULL,
    -- JSON: each side's share and origins, and why the pair is listed.
    details   TEXT NOT NULL,
    PRIMARY KEY (check_id, earlier, later)
) STRICT, WITHOUT ROWID;
CREATE INDEX similar_pairs_by_earlier ON similar_pairs (earlier);
CREATE INDEX similar_pairs_by_later ON similar_pairs (later);

-- Two students whose similar programs staff have looked at and set aside. It outlasts the check that found them.
CREATE TABLE dismissed_pairs (
    course_id    INTEGER NOT NULL,
    problem_id   TEXT NOT NULL,
    -- The lower of the two accounts' ids, and the higher.
    user_id      TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    other_id     TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    -- What staff saw, as in similar_pairs, by which stronger evidence is told. The submissions may be gone.
    earlier      INTEGER NOT NULL,
    later        INTEGER NOT NULL,
    score        REAL NOT NULL,
    tokens       INTEGER NOT NULL,
    short        INTEGER NOT NULL,
    note         TEXT NOT NULL,
    -- NULL for a command.
    dismissed_by TEXT REFERENCES accounts ON DELETE SET NULL,
    dismissed_at INTEGER NOT NULL,
    PRIMARY KEY (course_id, problem_id, user_id, other_id),
    FOREIGN KEY (course_id, problem_id) REFERENCES course_problems ON DELETE CASCADE
) STRICT;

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

PRAGMA user_version = 8;
