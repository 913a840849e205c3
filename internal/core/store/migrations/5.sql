-- Format 5 keeps the drafts in students' editors. Its JSON columns may hold fields that format 4 would drop: a manifest's
-- lab, a report's calls, and a run of the samples. All of those are optional, so the values of format 4 keep their
-- meaning unchanged.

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
    PRIMARY KEY (course_id, user_id, problem_id, language),
    FOREIGN KEY (course_id, user_id) REFERENCES enrolments ON DELETE CASCADE,
    FOREIGN KEY (course_id, problem_id) REFERENCES course_problems ON DELETE CASCADE
) STRICT;
