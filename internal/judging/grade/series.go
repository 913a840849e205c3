package grade

import (
	"context"
	"slices"
	"sync"
	"time"

	"judge/internal/judging/language"
	"judge/sandbox"
)

const (
	// sharedPatience is how long one input may take in a series. After that it gets an ordinary run, whose limits decide.
	sharedPatience = 500 * time.Millisecond
	// seriesLifetime is how long a series is used. It is short because one that waits holds memory and no slot.
	seriesLifetime = 10 * time.Second
)

// series is one process of a program in a Sharing.
type series struct {
	*sandbox.Series
	of    *sharedProgram
	began time.Time
	// used means that it has given a result, and so may have something left of that input.
	used bool
}

// seriesFor gives an idle series of the program, or else starts one.
func (p *Program) seriesFor(ctx context.Context, of *sharedProgram, ofOneRun sandbox.Limits) (*series, error) {
	for s := p.grader.idle.take(of); s != nil; s = p.grader.idle.take(of) {
		if time.Since(s.began) < seriesLifetime {
			return s, nil
		}
		s.Close()
	}
	// These end a series that nobody comes back to, a little after it has stopped being used.
	const allowed = seriesLifetime + 2*sharedPatience
	command, err := p.grader.languages.SeriesCommand(ctx, p.build.Program, language.Limits{
		CPU: 2 * allowed, Wall: allowed, MemoryBytes: ofOneRun.MemoryBytes, OutputBytes: min(maxSharedBytes, ofOneRun.OutputBytes),
	})
	if err != nil {
		return nil, err
	}
	s := &series{of: of, began: time.Now()}
	s.Series, err = p.grader.box.StartSeries(ctx, command)
	return s, err
}

// idleSeries holds the series of all searches that are waiting for an input, the longest waiting first.
type idleSeries struct {
	mutex sync.Mutex
	kept  []*series
}

// take gives nil if the program has none.
func (i *idleSeries) take(of *sharedProgram) *series {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	at := slices.IndexFunc(i.kept, func(s *series) bool { return s.of == of })
	if at < 0 {
		return nil
	}
	found := i.kept[at]
	i.kept = slices.Delete(i.kept, at, at+1)
	return found
}

// put ends the series that has waited longest, if there would be more than most.
func (i *idleSeries) put(s *series, most int) {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if i.kept = append(i.kept, s); len(i.kept) > most {
		i.kept[0].Close()
		i.kept = slices.Delete(i.kept, 0, 1)
	}
}
