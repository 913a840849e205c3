package main

import (
	"sync"
	"sync/atomic"

	"judge/internal/base/message"
	"judge/internal/core/runners"
	"judge/internal/judging/cluster"
	"judge/internal/judging/grade"
	"judge/internal/judging/runner"
	"judge/internal/value/program"
)

// machines implements runners.Runners for a command. The command fills it in as it starts each part, before it calls
// any use case.
type machines struct {
	// languages gives those of this machine.
	languages func() program.Languages
	grader    func() (*grade.Grader, error)
	// local describes this machine's worker. It is nil if the server takes no jobs itself.
	local func() runners.Worker
	// dispatcher is nil unless other machines can join.
	dispatcher *cluster.Dispatcher
}

// use makes a started runner this machine's.
func (m *machines) use(r *runner.Runner) {
	m.languages, m.grader = r.Languages.Languages, func() (*grade.Grader, error) { return r.Grader, nil }
}

// startOnDemand has a runner started only when a grader is first asked for. stop closes it, if it was.
func (m *machines) startOnDemand(config runner.Config) (stop func() error) {
	var started atomic.Pointer[runner.Runner]
	m.grader = sync.OnceValues(func() (*grade.Grader, error) {
		r, err := runner.Start(config)
		if started.Store(r); err != nil {
			return nil, err
		}
		return r.Grader, nil
	})
	return func() error {
		if r := started.Load(); r != nil {
			return r.Close()
		}
		return nil
	}
}

// Languages implements runners.Runners.
func (m *machines) Languages() program.Languages {
	if m.dispatcher == nil {
		return m.languages()
	}
	return m.dispatcher.Languages(m.languages())
}

// Workers implements runners.Runners.
func (m *machines) Workers() (workers []runners.Worker) {
	if m.local != nil {
		workers = append(workers, m.local())
	}
	if m.dispatcher != nil {
		for _, member := range m.dispatcher.Members() {
			workers = append(workers, runners.Worker{
				Name: member.Name, Accounting: member.Accounting, Jobs: member.Jobs, Remote: true, Languages: member.Languages.Offered().Abilities(),
			})
		}
	}
	return workers
}

// TurnedAway implements runners.Runners.
func (m *machines) TurnedAway() []message.Message {
	if m.dispatcher == nil {
		return nil
	}
	return m.dispatcher.TurnedAway()
}

// Grader implements runners.Runners.
func (m *machines) Grader() (*grade.Grader, error) { return m.grader() }
