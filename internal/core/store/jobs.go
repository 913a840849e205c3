package store

import (
	"database/sql"
	"errors"
	"time"

	"github.com/google/uuid"

	"judge/internal/base/blob"
	"judge/internal/value/job"
)

// Priority orders the queue, lowest first.
type Priority int

// The priorities. Their numbers are stored. From Explaining on, jobs are background jobs.
const (
	Judging Priority = iota
	CustomRunning
	Explaining
	Rejudging
	Auditing
)

// JobState is where a job stands.
type JobState string

// Failed means that the judge gave up on the job.
const (
	Queued  JobState = "queued"
	Running JobState = "running"
	Done    JobState = "done"
	Failed  JobState = "failed"
)

// Job is a row of the queue.
type Job struct {
	job.Ticket
	PublicID string
	Kind     job.Kind
	State    JobState
	Priority Priority
	Failures int
	// CourseID is set by Enqueue.
	CourseID          int64
	UserID, ProblemID string
	Version           int
	SourceID          int64
	Language          string
	GradingID         int64
	BatchID, Label    string
	CreatedAt         time.Time
	LastError         string
	Details           job.Details
	Result            job.Result
	// Undecodable says why Details or Result could not be read. The rest of the row is good, so that such a job can
	// still be listed and failed.
	Undecodable error
}

// NewJob describes work on a submission's program, against one version of its problem. For a program that is no
// submission, the caller fills in only the submission's user, problem, source and language.
func NewJob(kind job.Kind, priority Priority, s Submission, version int, now time.Time) Job {
	return Job{
		PublicID: uuid.NewString(), Kind: kind, Priority: priority, UserID: s.UserID, ProblemID: s.ProblemID, Version: version,
		SourceID: s.SourceID, Language: s.Language, CreatedAt: now,
	}
}

// tolerant scans a column, and records a failure to decode it instead of failing the whole query.
type tolerant struct {
	sql.Scanner
	failure *error
}

func (t tolerant) Scan(column any) error {
	*t.failure = errors.Join(*t.failure, t.Scanner.Scan(column))
	return nil
}

// Pending reports whether the job has yet to end.
func (j Job) Pending() bool { return j.State == Queued || j.State == Running }

const jobColumns = `id, attempt, public_id, kind, state, priority, failures, course_id, user_id, problem_id, version, source_id, language,
	coalesce(grading_id, 0), coalesce(batch_id, ''), label, created_at, last_error, details, result`

func jobFields(j *Job) []any {
	return []any{&j.JobID, &j.Attempt, &j.PublicID, &j.Kind, &j.State, &j.Priority, &j.Failures, &j.CourseID, &j.UserID, &j.ProblemID,
		&j.Version, &j.SourceID, &j.Language, &j.GradingID, &j.BatchID, &j.Label, millis{&j.CreatedAt}, &j.LastError,
		tolerant{asJSON(&j.Details), &j.Undecodable}, tolerant{asJSON(&j.Result), &j.Undecodable}}
}

func (q Queries) job(condition string, args ...any) (Job, error) {
	return one(q, jobFields, `SELECT `+jobColumns+` FROM jobs WHERE `+condition, args...)
}

func (q Queries) jobs(condition string, args ...any) ([]Job, error) {
	return all(q, jobFields, `SELECT `+jobColumns+` FROM jobs WHERE `+condition, args...)
}

// Enqueue gives the job the turn after its user's last, and no sooner than the turn after the one in progress.
// So users alternate, and nobody's stream of jobs can hold another's back.
func (q CourseQueries) Enqueue(j Job) error {
	return q.exec(`INSERT INTO jobs (public_id, kind, state, priority, turn, user_id, problem_id, version, source_id, language,
			grading_id, batch_id, label, created_at, details, course_id)
		VALUES (?1, ?2, 'queued', ?3, 1 + max(
				coalesce((SELECT min(turn) FROM jobs WHERE state IN ('queued', 'running') AND priority = ?3), 0),
				coalesce((SELECT max(turn) FROM jobs INDEXED BY jobs_by_user
					WHERE user_id = ?4 AND kind = ?2 AND state IN ('queued', 'running') AND priority = ?3), 0)),
			?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14)`,
		j.PublicID, j.Kind, j.Priority, j.UserID, j.ProblemID, j.Version, j.SourceID, j.Language,
		orNull(j.GradingID), orNull(j.BatchID), j.Label, at(j.CreatedAt), asJSON(&j.Details), q.courseID)
}

// neededLanguages selects the languages of the problem's own programs that a job needs. It selects none if the JSON is
// malformed, since an error would fail the query for every job.
const neededLanguages = `SELECT needed.value FROM versions v, json_tree(iif(json_valid(v.needs), v.needs, '{}')) needed
	WHERE v.problem_id = jobs.problem_id AND v.number = jobs.version AND needed.path = '$.' || jobs.kind AND needed.type = 'text'`

// allLanguages is a JSON array of the neededLanguages and the job's own.
const allLanguages = `json_insert((SELECT json_group_array(value) FROM (` + neededLanguages + `)), '$[#]', language)`

// passesFilter is the condition that a job can be taken. Its arguments are filterArguments.
const passesFilter = `state = 'queued' AND priority BETWEEN ?1 AND ?2 AND not_before <= ?3
	AND language IN (SELECT value FROM json_each(?4))
	AND NOT EXISTS (` + neededLanguages + ` AND needed.value NOT IN (SELECT value FROM json_each(?4)))
	AND user_id NOT IN (SELECT user_id FROM jobs WHERE state = 'running' AND priority BETWEEN ?1 AND ?2
		GROUP BY user_id HAVING ?5 > 0 AND count(*) >= ?5)`

func filterArguments(filter job.Filter, now time.Time) []any {
	low, high := Judging, CustomRunning
	if filter.Background {
		low, high = Explaining, Auditing
	}
	if filter.OnlyAwaited {
		high = min(high, Explaining)
	}
	return []any{low, high, at(now), asJSON(&filter.Languages), filter.MaxPerUser}
}

// NextJob is the id of the first job, by priority and turn, that is queued and passes the filter.
func (q Queries) NextJob(filter job.Filter, now time.Time) (int64, error) {
	return value[int64](q, `SELECT id FROM jobs WHERE `+passesFilter+` ORDER BY priority, turn, id LIMIT 1`, filterArguments(filter, now)...)
}

// NextJobAmong is NextJob for the given jobs, in the given order.
func (q Queries) NextJobAmong(ids []int64, filter job.Filter, now time.Time) (int64, error) {
	return value[int64](q, `SELECT jobs.id FROM json_each(?6) listed CROSS JOIN jobs ON jobs.id = listed.value
		WHERE `+passesFilter+` ORDER BY listed.rowid LIMIT 1`, append(filterArguments(filter, now), asJSON(&ids))...)
}

// StartJob begins a new attempt. A new submission is graded on the version that is current by then.
func (q Queries) StartJob(id int64) (Job, error) {
	return one(q, jobFields, `UPDATE jobs SET state = 'running', attempt = attempt + 1,
		version = iif(priority = ?, (SELECT version FROM problems WHERE id = problem_id), version)
		WHERE id = ? AND state = 'queued' RETURNING `+jobColumns, Judging, id)
}

// RunningJob finds the job whose attempt in progress the ticket names.
func (q Queries) RunningJob(ticket job.Ticket) (Job, error) {
	return q.job(`id = ? AND attempt = ? AND state = 'running'`, ticket.JobID, ticket.Attempt)
}

// SaveJob stores a job's state, failures, last error and result. If queued, it waits until notBefore.
func (q Queries) SaveJob(j Job, notBefore time.Time) error {
	if err := q.referTo(byJob, j.JobID, blob.HashesIn(j.Result)); err != nil {
		return err
	}
	return q.exec(`UPDATE jobs SET state = ?, failures = ?, last_error = ?, result = ?, not_before = coalesce(?, 0) WHERE id = ?`,
		j.State, j.Failures, j.LastError, asJSON(&j.Result), at(notBefore), j.JobID)
}

// DeleteJob removes one whose result is stored elsewhere.
func (q Queries) DeleteJob(id int64) error { return q.exec(`DELETE FROM jobs WHERE id = ?`, id) }

// deleteJobs deletes the jobs that match a condition, and any of their sources that nothing else refers to.
func (q Queries) deleteJobs(condition string, args ...any) error {
	sources, err := all(q, itself[int64], `DELETE FROM jobs WHERE `+condition+` RETURNING source_id`, args...)
	if err != nil {
		return err
	}
	return q.exec(`DELETE FROM sources WHERE id IN (SELECT value FROM json_each(?))
		AND NOT EXISTS (SELECT 1 FROM submissions WHERE source_id = sources.id)
		AND NOT EXISTS (SELECT 1 FROM jobs WHERE source_id = sources.id)`, asJSON(&sources))
}

// ForgetCustomRuns keeps only a user's latest runs on their own inputs.
func (q Queries) ForgetCustomRuns(userID string, keep int) error {
	return q.deleteJobs(`id IN (SELECT id FROM jobs WHERE user_id = ? AND kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`, userID, job.CustomRun, keep)
}

// Job finds one of the course's jobs by its public id.
func (q CourseQueries) Job(publicID string) (Job, error) {
	return q.job(`course_id = ? AND public_id = ?`, q.courseID, publicID)
}

// GradingJob finds the job that has yet to give a grading its verdict, or that failed to.
func (q Queries) GradingJob(gradingID int64) (Job, error) {
	return q.job(`grading_id = ? AND kind = ?`, gradingID, job.Grade)
}

// BatchJobs lists a batch's jobs in the order that they were made.
func (q Queries) BatchJobs(batchID string) ([]Job, error) {
	return q.jobs(`batch_id = ? ORDER BY id`, batchID)
}

// JobsIn lists the newest jobs in a state. Unless sectionID is empty, it lists only those of that section's members.
func (q CourseQueries) JobsIn(state JobState, sectionID string, limit int) ([]Job, error) {
	return q.jobs(`course_id = ?1 AND state = ?2
		AND (?3 = '' OR user_id IN (SELECT user_id FROM enrolments WHERE course_id = ?1 AND section_id = ?3))
		ORDER BY id DESC LIMIT ?4`, q.courseID, state, sectionID, limit)
}

// RunningJobs lists the running jobs of every course.
func (q Queries) RunningJobs() ([]Job, error) { return q.jobs(`state = 'running'`) }

// CountPending counts a user's unfinished jobs of one priority.
func (q Queries) CountPending(userID string, priority Priority) (int, error) {
	return value[int](q, `SELECT count(*) FROM jobs WHERE user_id = ? AND priority = ? AND state IN ('queued', 'running')`, userID, priority)
}

// PlaceInBackground gives a background job's position in the whole queue, from 1. It is 0 for any other job.
func (q Queries) PlaceInBackground(id int64) (int, error) {
	return value[int](q, `SELECT count(*) FROM jobs me JOIN jobs other ON other.state = 'queued' AND other.priority <= me.priority
		AND (other.priority, other.turn, other.id) <= (me.priority, me.turn, me.id) WHERE me.id = ? AND me.priority >= ?`, id, Explaining)
}

// Demand is the queued jobs that need the same languages on one machine.
type Demand struct {
	Languages []string
	Jobs      int
}

// Demands groups the queued jobs by the languages that they need. A Demand may name a language twice.
func (q Queries) Demands() ([]Demand, error) {
	return all(q, func(d *Demand) []any { return []any{asJSON(&d.Languages), &d.Jobs} },
		`SELECT `+allLanguages+`, count(*) FROM jobs WHERE state = 'queued' GROUP BY 1`)
}

// QueueDepth counts the jobs of one priority.
type QueueDepth struct {
	Priority                Priority
	Queued, Running, Failed int
}

// QueueDepths counts the jobs of each priority, including those that have none.
func (q Queries) QueueDepths() ([]QueueDepth, error) {
	return all(q, func(d *QueueDepth) []any { return []any{&d.Priority, &d.Queued, &d.Running, &d.Failed} },
		`WITH RECURSIVE priorities(p) AS (VALUES (0) UNION SELECT p + 1 FROM priorities WHERE p < ?)
		SELECT p, (SELECT count(*) FROM jobs WHERE state = 'queued' AND priority = p),
			(SELECT count(*) FROM jobs WHERE state = 'running' AND priority = p),
			(SELECT count(*) FROM jobs WHERE state = 'failed' AND priority = p) FROM priorities`, Auditing)
}

// DeleteGradingJobs drops the work that is left for a grading that no longer counts.
func (q Queries) DeleteGradingJobs(gradingID int64) error {
	return q.exec(`DELETE FROM jobs WHERE grading_id = ?`, gradingID)
}

// CountJobs counts those in a state.
func (q CourseQueries) CountJobs(state JobState) (int, error) {
	return value[int](q.Queries, `SELECT count(*) FROM jobs WHERE course_id = ? AND state = ?`, q.courseID, state)
}

// RestartExplaining puts a problem's running searches back in the queue. Their present attempts' results will be ignored.
func (q Queries) RestartExplaining(problemID string) error {
	return q.exec(`UPDATE jobs SET state = 'queued' WHERE state = 'running' AND kind = ? AND problem_id = ?`, job.Explain, problemID)
}

// CountExplaining counts the explanations of a problem that are still to come.
func (q CourseQueries) CountExplaining(problemID string) (int, error) {
	return value[int](q.Queries, `SELECT count(*) FROM jobs WHERE state IN ('queued', 'running') AND kind = ? AND course_id = ? AND problem_id = ?`,
		job.Explain, q.courseID, problemID)
}
