package web

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/queue"
	"judge/internal/core/store"
)

func TestOnlyAFewStreamsOfOneAccountStayOpen(t *testing.T) {
	t.Parallel()
	judge := apptest.Start(t, app.Config{})
	student, site := judge.User("student", store.Student), serve(t, judge)
	address := site.URL + "/submissions/" + apptest.Must(judge.Submissions.Submit(t.Context(), student.Actor, "expansion", "", anySource))
	var updates []*bufio.Reader
	for range maxStreams + 1 {
		request := apptest.Must(http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil))
		request.Header.Set("Accept", "text/event-stream")
		request.AddCookie(&http.Cookie{Name: sessionCookie, Value: student.Session})
		response, err := site.Client().Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		updates = append(updates, bufio.NewReader(response.Body))
	}
	if extra := string(apptest.Must(io.ReadAll(updates[maxStreams]))); !strings.Contains(extra, `"last":false`) {
		t.Errorf("a stream beyond the limit should end after one update, and gave %q", extra)
	}
	finishNext(t, judge, false, wrong)
	finishNext(t, judge, true, explained)
	if held := string(apptest.Must(io.ReadAll(updates[0]))); !strings.Contains(held, `"last":true`) {
		t.Errorf("a stream within the limit should last until the verdict, and gave %q", held)
	}
}

func TestAHiddenTabHoldsNoStreamInABrowser(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	b := openBrowser(t, r.Judge)
	b.become(r.teacher.who)
	b.visit("/submissions/" + apptest.Must(r.Submissions.Submit(t.Context(), r.teacher.who.Actor, "expansion", "", anySource)))
	// A headless browser hides no tab, so the page is told as a browser would tell it.
	setHidden := func(hidden string) {
		b.eval("(Object.defineProperty(document, 'hidden', {value: " + hidden + ", configurable: true}), document.dispatchEvent(new Event('visibilitychange')))")
	}
	streams := func(want int) func() bool {
		return func() bool { return b.server.streams.add(r.teacher.who.ID, 0) == want }
	}
	apptest.Eventually(t, "the page opens its stream", streams(1))
	setHidden("true")
	apptest.Eventually(t, "the hidden page ends its stream", streams(0))
	finishNext(t, r.Judge, false, wrong)
	setHidden("false")
	b.wait(".verdict.wa")
}

func TestOnlyTheProgressOfALargeGradingIsHeldBack(t *testing.T) {
	view := func(status queue.Status) (v submissionView) {
		v.Status, v.Report.TestCount = status, 1
		return v
	}
	const fiftyTests, manyTests = 10 << 10, 1 << 20
	now := time.Now()
	for name, c := range map[string]struct {
		last, next queue.Status
		size       int
		held       bool
	}{
		"more of fifty tests":     {queue.Running, queue.Running, fiftyTests, false},
		"more of many tests":      {queue.Running, queue.Running, manyTests, true},
		"the first of many tests": {queue.Queued, queue.Running, manyTests, false},
		"the verdict":             {queue.Running, queue.Done, manyTests, false},
	} {
		var pace progressPace
		pace.rendered(view(c.last), c.size, now)
		if delay := pace.delay(view(c.next), now.Add(minUpdateGap)); delay > 0 != c.held {
			t.Errorf("%s: the delay is %v, want held back: %t", name, delay, c.held)
		}
	}
}
