package protocol

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"judge/internal/base/message"
)

const (
	lineItemType = "application/vnd.ims.lis.v2.lineitem+json"
	// timestampLayout has the fraction of a second and the zone that a score's timestamp must have.
	timestampLayout = "2006-01-02T15:04:05.000Z07:00"
)

// LineItem is a column of a platform's gradebook.
type LineItem struct {
	// URL is empty until the platform has made it.
	URL     string  `json:"id,omitempty"`
	Label   text    `json:"label"`
	Maximum float64 `json:"scoreMaximum"`
	// ResourceID is the id of the judge's assignment.
	ResourceID text `json:"resourceId"`
}

// NewLineItem describes the column for an assignment.
func NewLineItem(assignmentID, title string, maximum float64) *LineItem {
	return &LineItem{Label: text(title), Maximum: maximum, ResourceID: text(assignmentID)}
}

// MayAddLineItems reports whether scopes let the tool add columns by itself.
func MayAddLineItems(scopes []string) bool { return slices.Contains(scopes, scopeLineItems) }

// MayReadLineItems reports whether scopes let the tool list its columns.
func MayReadLineItems(scopes []string) bool {
	return MayAddLineItems(scopes) || slices.Contains(scopes, scopeReadLineItems)
}

// MaySendScores reports whether scopes let the tool fill its columns.
func MaySendScores(scopes []string) bool { return slices.Contains(scopes, scopeScores) }

func (s Services) readingScope() string {
	if slices.Contains(s.Scopes, scopeReadLineItems) {
		return scopeReadLineItems
	}
	return scopeLineItems
}

// LineItems lists the tool's columns in one course.
func (s Services) LineItems(ctx context.Context, address string) (items []LineItem, err error) {
	err = eachPage(ctx, s, s.readingScope(), request{url: address, accepts: "application/vnd.ims.lis.v2.lineitemcontainer+json"}, func(page []LineItem) error {
		items = append(items, page...)
		return nil
	})
	return items, err
}

// FindLineItem gives a Failure that is Gone if the platform no longer has the column.
func (s Services) FindLineItem(ctx context.Context, address string) error {
	_, err := s.call(ctx, s.readingScope(), request{url: address, accepts: lineItemType}, new(LineItem))
	return err
}

// AddLineItem returns the address of the new column.
func (s Services) AddLineItem(ctx context.Context, address string, item *LineItem) (string, error) {
	body, err := json.Marshal(item)
	if err != nil {
		return "", err
	}
	var made LineItem
	if _, err = s.call(ctx, scopeLineItems, request{url: address, accepts: lineItemType, sends: lineItemType, body: body}, &made); err != nil {
		return "", err
	}
	return made.URL, CheckURL(made.URL)
}

// Score is one person's grade in a column.
type Score struct {
	Subject string
	// Points are nil to clear the grade.
	Points  *float64
	Maximum float64
	// Timestamp must be later than that of any score sent before. SubmittedAt is zero if nothing was handed in.
	Timestamp, SubmittedAt time.Time
}

type scoreDocument struct {
	UserID     string     `json:"userId"`
	Given      *float64   `json:"scoreGiven,omitempty"`
	Maximum    float64    `json:"scoreMaximum,omitempty"`
	Timestamp  string     `json:"timestamp"`
	Activity   string     `json:"activityProgress"`
	Grading    string     `json:"gradingProgress"`
	Submission submission `json:"submission,omitzero"`
	// Canvas would otherwise count each score as another attempt of the student's.
	Canvas struct {
		NewSubmission bool `json:"new_submission"`
	} `json:"https://canvas.instructure.com/lti/submission"`
}

type submission struct {
	SubmittedAt string `json:"submittedAt"`
}

// SendScore returns nil once the platform has taken the score.
func (s Services) SendScore(ctx context.Context, lineItemURL string, score Score) error {
	if !MaySendScores(s.Scopes) {
		return Failure{Message: message.New("lti.scores-not-allowed")}
	}
	document := scoreDocument{UserID: score.Subject, Timestamp: score.Timestamp.UTC().Format(timestampLayout), Activity: "Initialized", Grading: "NotReady"}
	if score.Points != nil {
		document.Given, document.Maximum, document.Activity, document.Grading = score.Points, score.Maximum, "Completed", "FullyGraded"
	}
	if !score.SubmittedAt.IsZero() {
		document.Submission.SubmittedAt = score.SubmittedAt.UTC().Format(timestampLayout)
	}
	body, err := json.Marshal(document)
	if err != nil {
		return err
	}
	address, err := url.Parse(lineItemURL)
	if err != nil {
		return err
	}
	// A line item's address may have a query, as Moodle's do.
	address.Path, address.RawPath = strings.TrimSuffix(address.Path, "/")+"/scores", strings.TrimSuffix(address.EscapedPath(), "/")+"/scores"
	_, err = s.call(ctx, scopeScores, request{url: address.String(), sends: "application/vnd.ims.lis.v1.score+json", body: body}, nil)
	// Platforms say little of why, and most refusals have one of a few causes.
	if failure, _ := errors.AsType[Failure](err); failure.Gone() {
		failure.Message = message.New("lti.score-gone", "Cause", failure.Message)
		return failure
	} else if failure.Refused() && failure.Status != http.StatusConflict {
		failure.Message = message.New("lti.score-refused", "Cause", failure.Message)
		return failure
	}
	return err
}
