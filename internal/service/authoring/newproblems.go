package authoring

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"judge/internal/base/message"
	"judge/internal/core/access"
	"judge/internal/core/problemset"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/value/problem"
)

const maxProblemIDLength = 40

var (
	validProblemID = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)
	notInProblemID = regexp.MustCompile(`[^a-z0-9_]+`)
	accents        = regexp.MustCompile(`\p{Mn}`)
)

// NewProblem names a problem to add. An empty ID is made from the name, with a number if that is taken.
type NewProblem struct {
	ID, Name string
	Publish  bool
	// Choice is for an upload that holds more than the package.
	Choice bundle.Choice
	// Feedback, unless empty, is the level that a package asks for.
	Feedback problem.Feedback

	// originID is recorded unless it is the id that the problem gets.
	originID string
}

// plainName is a name in lower case, without accents.
func plainName(name string) string {
	return accents.ReplaceAllString(norm.NFD.String(strings.ToLower(name)), "")
}

// idFromName leaves room for a number.
func idFromName(name string) string {
	id := notInProblemID.ReplaceAllString(plainName(name), "-")
	return cmp.Or(strings.Trim(id[:min(len(id), maxProblemIDLength-5)], "-_"), "problem")
}

// ChooseID gives the id that a new problem would get. Ids are unique over all courses. It refuses an id that was asked
// for and is malformed or taken.
func ChooseID(q store.CourseQueries, wanted NewProblem) (string, error) {
	id := strings.ToLower(strings.TrimSpace(wanted.ID))
	if id != "" && (!validProblemID.MatchString(id) || len(id) > maxProblemIDLength) {
		return "", message.New("problem.bad-id", "Limit", maxProblemIDLength)
	}
	base := cmp.Or(id, idFromName(wanted.Name))
	for n, candidate := 2, base; ; n, candidate = n+1, base+"-"+strconv.Itoa(n) {
		if courses, err := q.CoursesWithProblem(candidate); err != nil || len(courses) == 0 {
			return candidate, err
		} else if id != "" {
			return "", message.New("problem.id-taken", "Name", id)
		}
	}
}

// AddProblem stores a whole problem in the caller's transaction, and gives its id. It checks no role. change describes
// the first version.
func AddProblem(q store.CourseQueries, wanted NewProblem, title string, manifest problem.Manifest, s problem.Statement, change message.Message, now time.Time) (string, error) {
	id, err := ChooseID(q, wanted)
	if err = cmp.Or(err, checkManifest(&manifest)); err != nil {
		return "", err
	}
	stored := store.ProblemRow{ID: id, Title: cmp.Or(title, id), Feedback: cmp.Or(wanted.Feedback, problem.WithDiagnosis), Published: wanted.Publish, CreatedAt: now}
	if wanted.originID != id {
		stored.OriginID = wanted.originID
	}
	if err := errors.Join(q.SaveProblem(stored), q.SaveStatement(id, s, now)); err != nil {
		return "", err
	}
	_, err = q.AddVersion(id, manifest, change, now)
	return id, err
}

// CreateProblem adds an empty problem that students cannot see yet, and returns its id.
func (svc *Service) CreateProblem(ctx context.Context, actor access.Actor, wanted NewProblem) (id string, err error) {
	manifest := problem.Manifest{Kind: problem.CustomKind, Limits: problem.Limits{CPUMillis: 2000, MemoryMiB: 512, OutputMiB: 8}}
	wanted.Publish = false
	err = svc.db.Change(ctx, actor, func(q store.CourseQueries) (message.Message, error) {
		title, err := problemset.CheckTitle(wanted.Name)
		if err == nil {
			id, err = AddProblem(q, wanted, title, manifest, problem.Statement{}, message.New("change.created"), svc.db.Now())
		}
		return message.New("log.problem-added", "Problem", id), err
	})
	return id, err
}

// Publish lets students see a problem.
func (svc *Service) Publish(ctx context.Context, actor access.Actor, id string) error {
	return svc.db.Change(ctx, actor, func(q store.CourseQueries) (entry message.Message, err error) {
		p, err := svc.problems.Find(q, actor, id)
		if err != nil || p.Published {
			return entry, err
		}
		if p.TestCount == 0 {
			return entry, message.New("problem.no-tests")
		}
		p.Published = true
		return message.New("log.hidden-false", "Problem", id), q.SaveProblem(p.ProblemRow)
	})
}
