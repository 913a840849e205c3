package web

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"judge/internal/core/queue"
)

const (
	// recheckInterval catches what no topic announces, such as a place in the queue moving up.
	recheckInterval = 2 * time.Second
	// minUpdateGap keeps fifty quick tests from costing fifty renderings. It does not hold back a verdict or an explanation.
	minUpdateGap = 100 * time.Millisecond
	// progressBytesPerSecond spaces out the updates of a grading with thousands of tests, each of which lists them all.
	progressBytesPerSecond = 256 << 10
	// maxStreamAge ends a stream so that the browser reconnects, and its session is checked again.
	maxStreamAge = time.Minute
	sendTimeout  = 30 * time.Second
	// maxStreams is how many streams one account may hold open. Over HTTP/1.1 a browser has only six connections to a
	// site, so further pages get one update and ask again.
	maxStreams = 3

	// unannounced is the topic of a view that only rechecking keeps up to date.
	unannounced queue.Topic = -1
)

// streamCounts is how many streams each account has open.
type streamCounts struct {
	mutex sync.Mutex
	open  map[string]int
}

func (s *streamCounts) add(userID string, change int) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.open[userID] += change
	return s.open[userID]
}

// liveView is a view whose page has a template named "live" that can be sent again as things change.
type liveView interface {
	// Changing is false once nothing more will happen.
	Changing() bool
	topic() queue.Topic
}

func wantsStream(c echo.Context) bool {
	return c.Request().Header.Get(echo.HeaderAccept) == "text/event-stream"
}

// renderLive sends the page or, to the page's own script, a stream of its live part.
func renderLive[V liveView](s *Server, c echo.Context, name string, load func() (V, error)) error {
	view, err := load()
	if err != nil || !wantsStream(c) {
		return render(s, c, name, view, err)
	}
	f, err := s.newFrame(c)
	if err != nil {
		return err
	}
	defer s.streams.add(f.Actor.ID, -1)
	held := s.streams.add(f.Actor.ID, 1) <= maxStreams
	c.Response().Header().Set(echo.HeaderContentType, "text/event-stream")
	c.Response().Header().Set("X-Accel-Buffering", "no")
	var sent []byte
	var pace progressPace
	for end := time.Now().Add(maxStreamAge); time.Now().Before(end); {
		// Watching starts before loading, so that no change falls between the two.
		changed, stop := s.app.Queue.Watch(view.topic())
		ended, stopEnded := s.app.Queue.WatchEnd(view.topic())
		view, err = load()
		recheck := pace.delay(view, time.Now())
		if err == nil && recheck <= 0 {
			var html []byte
			if html, err = execute(s, f, name, "live", view); err == nil && (!bytes.Equal(html, sent) || !view.Changing()) {
				sent, err = html, sendEvent(c, liveEvent{HTML: string(html), Last: !view.Changing()})
			}
			pace.rendered(view, len(html), time.Now())
			recheck = recheckAfter(view)
		}
		more := held && err == nil && view.Changing() && s.awaitChange(c, changed, ended, recheck)
		stopEnded()
		if stop(); !more {
			break
		}
	}
	return err
}

// progressPace holds back an update that would only show more tests done, for a time that grows with the size of the
// last one. Any other change, such as the verdict, is shown at once.
type progressPace struct{ next time.Time }

func isBeingGraded(view liveView) bool {
	submission, ok := view.(submissionView)
	return ok && submission.Status == queue.Running && submission.Report.TestCount > 0
}

// delay is how long the view must wait to be rendered, if it is positive.
func (p *progressPace) delay(view liveView, now time.Time) time.Duration {
	if !isBeingGraded(view) {
		return 0
	}
	return p.next.Sub(now)
}

func (p *progressPace) rendered(view liveView, size int, now time.Time) {
	if p.next = now; isBeingGraded(view) {
		p.next = now.Add(time.Duration(size) * time.Second / progressBytesPerSecond)
	}
}

type liveEvent struct {
	HTML string `json:"html"`
	Last bool   `json:"last"`
}

func sendEvent(c echo.Context, event liveEvent) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(event); err != nil {
		return err
	}
	connection := http.NewResponseController(c.Response().Writer)
	_ = connection.SetWriteDeadline(time.Now().Add(sendTimeout))
	defer func() { _ = connection.SetWriteDeadline(time.Time{}) }()
	if _, err := fmt.Fprintf(c.Response(), "retry: 1000\ndata: %s\n", data.Bytes()); err != nil {
		return err
	}
	return connection.Flush()
}

// recheckAfter is longer far back in the queue, so that a long queue's pages leave the cores to its programs.
func recheckAfter(view liveView) time.Duration {
	const perPlace, longest = 50 * time.Millisecond, 20 * time.Second
	if submission, ok := view.(submissionView); ok {
		return min(recheckInterval+time.Duration(submission.Place)*perPlace, longest)
	}
	return recheckInterval
}

func (s *Server) awaitChange(c echo.Context, changed, ended <-chan struct{}, recheck time.Duration) bool {
	select {
	case <-ended:
		return true
	case <-time.After(minUpdateGap):
	}
	select {
	case <-changed:
	case <-time.After(recheck):
	case <-ctxOf(c).Done():
		return false
	case <-s.closing:
		return false
	}
	return true
}
