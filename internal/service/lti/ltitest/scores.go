package ltitest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Score is a score as the tool sent it.
type Score struct {
	UserID           string    `json:"userId"`
	Given            *float64  `json:"scoreGiven"` // nil clears the result
	Maximum          float64   `json:"scoreMaximum"`
	Comment          string    `json:"comment"`
	Timestamp        time.Time `json:"timestamp"`
	ActivityProgress string    `json:"activityProgress"`
	GradingProgress  string    `json:"gradingProgress"`
	JSON             string    `json:"-"` // the whole of it, with any extensions
	Arrived          time.Time `json:"-"`
}

// Scores returns the scores that have been accepted for a member on the link's line items, oldest first.
func (l *Link) Scores(userID string) []Score {
	defer l.course.p.lock()()
	var scores []Score
	for _, item := range l.lineItems() {
		scores = append(scores, item.scoresOf(userID)...)
	}
	return scores
}

func (i LineItem) scoresOf(userID string) []Score {
	return slices.DeleteFunc(slices.Clone(i.Scores), func(s Score) bool { return s.UserID != userID })
}

var (
	scoreFields = strings.Fields("userId scoreGiven scoreMaximum comment timestamp activityProgress gradingProgress scoringUserId submission")
	subSecond   = regexp.MustCompile(`^"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d+(Z|[+-]\d\d:\d\d)"$`)
)

func readScore(r *http.Request) (Score, error) {
	var (
		raw                json.RawMessage
		fields, submission map[string]json.RawMessage
		s                  Score
	)
	if err := readJSON(r, "application/vnd.ims.lis.v1.score+json", &raw); err != nil {
		return s, err
	}
	if err := cmp.Or(json.Unmarshal(raw, &fields), json.Unmarshal(raw, &s)); err != nil {
		return s, err
	}
	s.JSON, s.Arrived = string(raw), time.Now()
	rs := rules{
		{s.UserID != "", "userId is missing"},
		{subSecond.Match(fields["timestamp"]), fmt.Sprintf("timestamp %s is not ISO 8601 with a fraction of a second and a zone", fields["timestamp"])},
		{slices.Contains(strings.Fields("Initialized Started InProgress Submitted Completed"), s.ActivityProgress), "unknown activityProgress " + s.ActivityProgress},
		{slices.Contains(strings.Fields("FullyGraded Pending PendingManual Failed NotReady"), s.GradingProgress), "unknown gradingProgress " + s.GradingProgress},
		{s.Given == nil || *s.Given >= 0, "scoreGiven is negative"},
		{s.Given == nil || s.Maximum > 0, "scoreGiven comes without a scoreMaximum above 0"},
		{fields["submission"] == nil || json.Unmarshal(fields["submission"], &submission) == nil, "submission is not an object"},
	}
	for name := range fields {
		rs = append(rs, rules{{slices.Contains(scoreFields, name) || strings.Contains(name, "://"), "the extension " + name + " is not named by a URL"}}...)
	}
	for _, name := range []string{"startedAt", "submittedAt"} {
		rs = append(rs, rules{{submission[name] == nil || subSecond.Match(submission[name]), name + " is not ISO 8601 with a fraction of a second and a zone"}}...)
	}
	return s, rs.check("invalid_request")
}

func (p *Platform) acceptScore(w http.ResponseWriter, r *http.Request) error {
	course, item, err := p.gradebook(r, ScopeScores)
	if err != nil {
		return err
	}
	score, err := readScore(r)
	if err != nil {
		return err
	}
	if i := course.indexOf(score.UserID); i < 0 || !course.members[i].hasRole(Learner) || cmp.Or(course.members[i].Status, "Active") != "Active" {
		return refuse(http.StatusUnprocessableEntity, "unknown_user", "the user is not an active learner in this course")
	}
	if earlier := item.scoresOf(score.UserID); len(earlier) > 0 {
		switch last := earlier[len(earlier)-1]; {
		case score.JSON == last.JSON: // The tool may not have heard that it arrived.
			return refuse(http.StatusConflict, "conflict", "this score has already been recorded")
		case !score.Timestamp.After(last.Timestamp):
			return violation(http.StatusConflict, "conflict", "the timestamp of %s is not after that of %s", score.JSON, last.JSON)
		case p.WholeSeconds && score.Timestamp.Unix() <= max(last.Timestamp.Unix(), last.Arrived.Unix()):
			return refuse(http.StatusConflict, "conflict", "a score has been recorded in or after that second")
		}
	}
	item.Scores = append(item.Scores, score)
	w.WriteHeader(http.StatusNoContent)
	return nil
}
