package main

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"judge/internal/core/access"
	"judge/internal/core/store"
)

// bigRequest is one thing that an instructor asks of a large gradebook.
type bigRequest struct {
	name, path string
	// form is nil for a GET.
	form   url.Values
	status int
}

// gradebook starts the server anew for each request, so that each has a first time and a peak of memory of its own.
func (b *bench) gradebook(ctx context.Context) error {
	s, err := b.newServer(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	assignments, err := s.fillBigClass(ctx, b.BigClass)
	if err == nil {
		err = s.start(b.judge, "--jobs", "0")
	}
	if err != nil {
		return err
	}
	instructor, err := s.signIn(ctx, "instructor", store.Instructor)
	if err == nil {
		instructor.token, err = s.Accounts.NewAPIToken(ctx, access.Operator, "instructor", "benchmark")
	}
	if err != nil {
		return err
	}
	requests, err := bigRequests(ctx, s, instructor, assignments[0])
	if err != nil {
		return err
	}
	table := [][]string{{"", "Size", "First", "Later", "Ratio", "CPU, first", "CPU, later", "Peak memory"}}
	for _, r := range requests {
		row, err := b.afterRestart(ctx, s, instructor, r)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		table = append(table, row)
	}
	printTable(fmt.Sprintf("A gradebook of %d students and %d problems, with three submissions for each mark", b.BigClass, bigAssignments*bigProblemsEach), table)
	return nil
}

func (b *bench) afterRestart(ctx context.Context, s *server, instructor *browser, r bigRequest) ([]string, error) {
	s.halt()
	if err := s.start(b.judge, "--jobs", "0"); err != nil {
		return nil, err
	}
	instructor.origin = s.origin
	var times []time.Duration
	var size int
	cpuAtStart, cpuAtFirst := s.cpuTime(), time.Duration(0)
	for turn := range 1 + b.Repeat {
		if r.form != nil {
			// A form that is sent again with the same id only gets its first answer again.
			r.form.Set("_form", fmt.Sprint(r.name, turn))
		}
		p, err := instructor.send(ctx, r.path, r.form)
		if err == nil && p.status != r.status {
			err = fmt.Errorf("it gave %d, not %d", p.status, r.status)
		}
		if err != nil {
			return nil, err
		}
		if times, size = append(times, p.took), len(p.body); turn == 0 {
			cpuAtFirst = s.cpuTime()
		}
	}
	later, cpu := percentile(times[1:], 50), (s.cpuTime()-cpuAtFirst)/time.Duration(b.Repeat)
	return []string{
		r.name, fmt.Sprintf("%d kB", size/1000), figure(times[0]), figure(later), ratio(times[0], later),
		figure(cpuAtFirst - cpuAtStart), figure(cpu), fmt.Sprintf("%d MiB", s.peakMiB()),
	}, nil
}

var filledField = regexp.MustCompile(`name="(title|opens|due|closes|penalty)"[^>]*? value="([^"]*)"`)

func bigRequests(ctx context.Context, s *server, instructor *browser, assignmentID string) ([]bigRequest, error) {
	path := "/assignments/" + assignmentID
	formPage, err := instructor.send(ctx, path, nil)
	if err != nil {
		return nil, err
	}
	assignment, err := s.Courses.Assignment(ctx, access.Operator, assignmentID)
	edited := func(name, value string) url.Values {
		form := url.Values{}
		for _, field := range filledField.FindAllStringSubmatch(formPage.body, -1) {
			form.Set(field[1], html.UnescapeString(field[2]))
		}
		for _, assigned := range assignment.Problems {
			form.Set("problem-"+assigned.ProblemID, "on")
			form.Set("points-"+assigned.ProblemID, fmt.Sprint(assigned.Points))
		}
		form.Set(name, value)
		return form
	}
	if err != nil {
		return nil, err
	}
	view := func(name, path string) bigRequest { return bigRequest{name: name, path: path, status: http.StatusOK} }
	return []bigRequest{
		view("The page", "/gradebook"),
		view("All problems opened", "/gradebook?open=all"),
		view("Sorted by total", "/gradebook?sort=total&desc=1"),
		view("One section, sorted by total", "/gradebook?sort=total&desc=1&section=01"),
		view("CSV", "/exports/grades.csv"),
		view("xlsx", "/exports/grades.xlsx"),
		view("API", "/api/v1/gradebook"),
		{"A change that moves nothing", path, edited("title", "Renamed"), http.StatusSeeOther},
		{"Preview of other points", path, edited("points-"+assignment.Problems[0].ProblemID, "5"), http.StatusConflict},
	}, nil
}
