// Package client calls a judge's HTTP API, to submit a source and follow it to its verdict. `judge submit` and the
// benchmark use it.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"time"

	"judge/internal/base/message"
	"judge/internal/base/textfile"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

const (
	requestTimeout = time.Minute
	// Follow pauses for a share of the time that it has waited, within these bounds. So a quick verdict shows at once.
	shortestPause, longestPause, pauseDivisor = 30 * time.Millisecond, 300 * time.Millisecond, 8
	// outagePatience is how long Follow waits for a server that is restarting.
	outagePatience = 2 * time.Minute
	maxReplyBytes  = 64 << 20
)

// Client is one user of one judge. The server's refusals come back as a message.Message.
type Client struct {
	Server, Token string
	// Course is the id or name of one of the user's courses. If it is empty, the token's own is meant.
	Course string
}

// Submission is a report as the API gives it.
type Submission struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Place  int    `json:"queue_place,omitempty"`
	// WaitSeconds estimates the time until a queued submission's verdict. It is 0 if the server has no estimate.
	WaitSeconds int  `json:"estimated_wait_seconds,omitempty"`
	WaitMayGrow bool `json:"wait_may_grow,omitempty"`
	Explaining  bool `json:"explaining"`
	UnitTested  bool `json:"unit_tested,omitempty"`
	// Assignment is nil unless the problem is in several.
	Assignment *Assignment `json:"assignment,omitempty"`
	report.Public
}

// Assignment is the one that a submission counts for.
type Assignment struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// Submit is Send for a caller that needs only the new submission's id.
func (c Client) Submit(ctx context.Context, problemID, assignmentID string, source program.Source) (string, error) {
	accepted, err := c.Send(ctx, problemID, assignmentID, source)
	return accepted.ID, err
}

// Send hands in a source's files, which may be one zip. The reply has the new submission's ID, and Notices of the files
// that the server left out. With an empty assignmentID, the server chooses among the assignments that have the problem.
func (c Client) Send(ctx context.Context, problemID, assignmentID string, source program.Source) (Submission, error) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, file := range source.Files {
		part, err := form.CreateFormFile("file", file.Path)
		if err == nil {
			_, err = part.Write(file.Content)
		}
		if err != nil {
			return Submission{}, err
		}
	}
	if err := errors.Join(form.WriteField("problem", problemID), form.WriteField("assignment", assignmentID),
		form.WriteField("language", source.Language), form.WriteField("encoding", string(source.Encoding)), form.Close()); err != nil {
		return Submission{}, err
	}
	return c.call(ctx, http.MethodPost, "", form.FormDataContentType(), &body)
}

// Get gives a submission as it stands.
func (c Client) Get(ctx context.Context, id string) (Submission, error) {
	return c.call(ctx, http.MethodGet, "/"+url.PathEscape(id), "", nil)
}

// Follow polls a submission until its verdict and explanation have come, and calls watch with each state that it sees.
// It outlasts a restart of the server.
func (c Client) Follow(ctx context.Context, id string, watch func(Submission)) (Submission, error) {
	began := time.Now()
	for heard := began; ; {
		submission, err := c.Get(ctx, id)
		if err == nil {
			if watch(submission); submission.Status == "done" && !submission.Explaining {
				return submission, nil
			}
			heard = time.Now()
		} else if errors.As(err, new(message.Message)) || time.Since(heard) > outagePatience {
			return submission, err
		}
		select {
		case <-ctx.Done():
			return submission, ctx.Err()
		case <-time.After(min(max(shortestPause, time.Since(began)/pauseDivisor), longestPause)):
		}
	}
}

func (c Client) call(ctx context.Context, method, path, contentType string, body io.Reader) (Submission, error) {
	request, err := http.NewRequestWithContext(ctx, method, strings.TrimRight(c.Server, "/")+"/api/v1/submissions"+path, body)
	if err != nil || request.URL.Host == "" {
		return Submission{}, message.New("command.bad-server")
	}
	if c.Course != "" {
		request.URL.RawQuery = url.Values{"course": {c.Course}}.Encode()
	}
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(c.Token))
	request.Header.Set("Content-Type", contentType)
	response, err := (&http.Client{Timeout: requestTimeout}).Do(request)
	if err != nil {
		return Submission{}, err
	}
	defer response.Body.Close()
	var reply struct {
		Submission
		Error string `json:"error"`
	}
	err = json.NewDecoder(io.LimitReader(response.Body, maxReplyBytes)).Decode(&reply)
	switch text := textfile.Printable([]byte(reply.Error)); {
	case err != nil:
		return Submission{}, fmt.Errorf("%s answered %s, and not as a judge does", c.Server, response.Status)
	case response.StatusCode >= http.StatusInternalServerError:
		return Submission{}, errors.New(text)
	case response.StatusCode >= http.StatusBadRequest:
		return Submission{}, message.New("text", "Text", text)
	}
	return reply.Submission, nil
}
