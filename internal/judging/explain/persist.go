package explain

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"judge/internal/value/problem"
)

const (
	// batchSize is how many small inputs from one source a lasting search tries in a row.
	batchSize = 6
	// maxBatches ends the search of a problem with so few inputs that all have been run.
	maxBatches = maxRuns / batchSize
)

// persist shares the rest of the budget between growing inputs and further small ones, with twice as much for
// the kind that is favoured. Some mistakes show only on large inputs, and others on one small input in hundreds.
func (s *searcher) persist(ctx context.Context, families []problem.Family) (err error) {
	var onLarge, onSmall time.Duration
	var sources []*inputSource
	if varier, ok := s.task.(problem.Varier); ok {
		sources = append(sources, &inputSource{try: func(int) error { return s.tryVaried(ctx, varier) }})
	}
	for _, f := range families {
		sources = append(sources, &inputSource{try: func(batch int) error { return s.try(ctx, smallBatch(f, batch), 1) }})
	}
	growing := sparselyGrowingInputs(families)
	for batches := 0; err == nil && !s.has(1)(runResult{}) && !s.budgetSpent() && (batches < maxBatches || len(growing) > 0); {
		used, before := s.used(), s.coverage
		largeIsDue := 2*onLarge <= onSmall || s.favoursLarge && onLarge <= 2*onSmall
		if count := min(len(growing), s.program.Parallelism()); count > 0 && (largeIsDue || batches >= maxBatches) {
			err = s.try(ctx, growing[:count], 1)
			growing, onLarge = growing[count:], onLarge+s.used()-used
		} else {
			source := slices.MaxFunc(sources, func(a, b *inputSource) int { return cmp.Compare(a.promise(), b.promise()) })
			err = source.try(source.batches)
			source.batches, source.valid = source.batches+1, source.valid+s.coverage.Tried-before.Tried
			batches, onSmall = batches+1, onSmall+s.used()-used
		}
		s.seed += uint64(max(batchSize, s.program.Parallelism()))
	}
	return err
}

// inputSource counts the new valid inputs that it has given. A validator may refuse nearly all of some sources'.
type inputSource struct {
	try            func(batch int) error
	batches, valid int
}

// promise gives each source turns in proportion to its share of valid inputs.
func (s *inputSource) promise() float64 {
	return float64(s.valid+1) / float64((s.batches+1)*(s.batches+1))
}

// smallBatch goes round the sizes up to a few times the family's default, with every other one among the smallest.
func smallBatch(f problem.Family, batch int) (specs []inputSpec) {
	const stride, largestSmall = 7, 4
	for i := range batchSize {
		sizes := []int{(f.DefaultSize + 1) / 2, largestSmall * f.DefaultSize}[i%2]
		specs = append(specs, inputSpec{f.Name, min(f.MaxSize, f.MinSize+(1+batch*batchSize/2+i/2)*stride%max(1, sizes))})
	}
	return specs
}

// tryVaried changes small valid inputs that have been run, mostly recent ones, so that the changes add up. No hidden test
// is among them, since one is run only after the search.
func (s *searcher) tryVaried(ctx context.Context, varier problem.Varier) error {
	const recent = 12
	valid := s.failures(func(t runResult) bool { return t.Verdict != "" && len(t.input) <= smallInputBytes })
	random := rand.New(rand.NewPCG(s.seed, 0))
	var inputs [][]byte
	for i := 0; i < batchSize && len(valid) > 0; i++ {
		among := []int{len(valid), min(len(valid), recent)}[i%2]
		if varied := varier.Vary(valid[len(valid)-1-random.IntN(among)].input, random.Uint64()); varied != nil {
			inputs = append(inputs, varied)
		}
	}
	_, _, err := s.first(ctx, slices.Values(inputs), s.wanted)
	return err
}

// sparselyGrowingInputs takes each family up to its largest size in few steps.
func sparselyGrowingInputs(families []problem.Family) (specs []inputSpec) {
	const factor = 5
	for _, f := range families {
		for size := max(1, f.DefaultSize); size < f.MaxSize; {
			size = min(factor*size, f.MaxSize)
			specs = append(specs, inputSpec{f.Name, size})
		}
	}
	slices.SortStableFunc(specs, func(a, b inputSpec) int { return a.size - b.size })
	return specs
}
