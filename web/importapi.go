package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/core/queue"
	"judge/internal/service/authoring"
	"judge/internal/service/packages"
)

// apiImportForm also has a zip in each part named file.
type apiImportForm struct {
	Update         string   `form:"update"`
	UpdateExisting checkbox `form:"update_existing"`
	DryRun         checkbox `form:"dry_run"`
	ID             string   `form:"id"`
	Publish        checkbox `form:"publish"`
	Package        string   `form:"package"`
	LinksWithin    string   `form:"links_within"`
	Wait           checkbox `form:"wait"`
}

type apiImport struct {
	ID     string       `json:"id"`
	Status queue.Status `json:"status"`
	DryRun bool         `json:"dry_run,omitempty"`
	// Total counts the packages, of which Packages are finished.
	Total    int           `json:"total"`
	Packages []apiImported `json:"packages"`
	// Error names the packages that failed, once the import is done.
	Error string `json:"error,omitempty"`
}

type apiImported struct {
	Package       string           `json:"package"`
	Outcome       packages.Outcome `json:"outcome"`
	Problem       string           `json:"problem,omitempty"`
	Version       int              `json:"version,omitempty"`
	Changes       []apiChange      `json:"changes,omitempty"`
	RevealedTests string           `json:"revealed_tests,omitempty"`
	ReplacedEdits []string         `json:"replaced_edits,omitempty"`
	Stale         int              `json:"stale_submissions"`
	Rejudge       string           `json:"rejudge,omitempty"`
	Warnings      []string         `json:"warnings,omitempty"`
	Error         string           `json:"error,omitempty"`
}

type apiChange struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

func (s *Server) apiStartImport(c echo.Context, form apiImportForm) error {
	files := uploads(c, "file")
	if len(files) == 0 {
		return missingField("file")
	}
	// A misspelt dry_run or update would otherwise add a problem for real.
	if err := refuseUnknownFields[apiImportForm](c, "encoding", courseParameter, csrfField); err != nil {
		return err
	}
	if c.Request().Form.Has("update") && strings.TrimSpace(form.Update) == "" {
		return message.New("update.empty-id")
	}
	id, err := s.app.Packages.StartImportAll(ctxOf(c), actorOf(c), files, packages.Request{
		NewProblem: authoring.NewProblem{ID: form.ID, Publish: bool(form.Publish), Choice: packageChoice(form.Package, form.LinksWithin)},
		Update:     form.Update, UpdateExisting: bool(form.UpdateExisting), DryRun: bool(form.DryRun),
	})
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderLocation, "/api/v1/imports/"+id)
	return s.sendImport(c, id, bool(form.Wait), http.StatusAccepted)
}

type apiImportQuery struct {
	ID   string   `param:"import"`
	Wait checkbox `query:"wait"`
}

func (s *Server) apiImport(c echo.Context, query apiImportQuery) error {
	return s.sendImport(c, query.ID, bool(query.Wait), http.StatusOK)
}

// sendImport gives a client that waits a status by which curl's --fail-with-body can tell that a package failed.
func (s *Server) sendImport(c echo.Context, id string, wait bool, status int) error {
	for {
		// Watching starts before loading, so that no change falls between the two.
		changed, stop := s.app.Queue.Watch(queue.ImportTopic)
		view, err := s.app.Packages.ImportProgress(actorOf(c), id, false)
		again := err == nil && wait && !view.Ended && s.awaitChange(c, changed, nil, recheckInterval)
		switch stop(); {
		case again:
			continue
		case err != nil:
			return err
		case wait && !view.Ended:
			return &httpError{http.StatusServiceUnavailable, message.New("import.cancelled")}
		case wait && view.Count(packages.Failed) > 0:
			status = http.StatusUnprocessableEntity
		case wait:
			status = http.StatusOK
		}
		return c.JSON(status, newAPIImport(localeOf(c), actorOf(c).CourseID, id, view))
	}
}

func newAPIImport(locale message.Locale, courseID int64, id string, view packages.ImportView) apiImport {
	result := apiImport{ID: id, Status: queue.Running, DryRun: view.DryRun, Total: view.Progress.Total, Packages: []apiImported{}}
	var failed []string
	for _, imported := range view.Packages {
		result.Packages = append(result.Packages, newAPIImported(locale, courseID, imported, view.DryRun))
		if imported.Outcome == packages.Failed {
			failed = append(failed, imported.Package)
		}
	}
	if view.Ended {
		result.Status = queue.Done
	}
	if view.Ended && len(failed) > 0 {
		result.Error = locale.Text(message.New("import.some-failed", "Names", strings.Join(failed, ", ")))
	}
	return result
}

func newAPIImported(locale message.Locale, courseID int64, imported packages.Imported, dryRun bool) apiImported {
	u := imported.Update
	result := apiImported{
		Package: imported.Package, Outcome: imported.Outcome, Problem: imported.ID, Version: u.To.Version, RevealedTests: u.Revealed, Stale: u.Stale,
		ReplacedEdits: locale.Texts(u.ReplacedEdits), Warnings: locale.Texts(imported.Warnings), Error: locale.Text(imported.Refusal()),
	}
	if imported.Outcome == packages.Added {
		result.Version = 1
	}
	if u.Stale > 0 && !dryRun {
		result.Rejudge = addressInCourse("/problems/"+imported.ID+"/rejudge", courseID)
	}
	for _, difference := range u.Differences {
		result.Changes = append(result.Changes, apiChange{Kind: strings.TrimPrefix(difference.ID, "update."), Text: locale.Text(difference)})
	}
	return result
}
