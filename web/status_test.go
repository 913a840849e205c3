package web

import (
	"net/http"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/base/message"
	"judge/internal/core/runners"
	"judge/internal/core/store"
)

type withOlderWorker struct{ runners.None }

func (withOlderWorker) TurnedAway() []message.Message {
	return []message.Message{message.New("cluster.older-worker", "Name", "lab-1", "Worker", 1, "Server", 2)}
}

func TestTheStatusPageNamesAWorkerOfAnotherVersion(t *testing.T) {
	t.Parallel()
	judge := apptest.Start(t, app.Config{Runners: withOlderWorker{}})
	teacher := visitor{apptest.Must(New(judge.App, Config{})), judge.User("teacher", store.Instructor)}
	teacher.get("/status").expect(t, http.StatusOK, "The worker on lab-1 is an older version")
}
