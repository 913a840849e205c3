package inputformat

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"judge/internal/base/message"
	"judge/internal/value/problem"
)

// The families of generated inputs. Each fixes one thing about an input, and leaves the rest to chance.
const (
	Random      = "random"
	SmallValues = "small-values"
	Extreme     = "extreme"
	Equal       = "equal"
	Ascending   = "ascending"
	Descending  = "descending"
	Path        = "path"
	Star        = "star"
	Dense       = "dense"
	ManyCases   = "many-cases"
	// Least and Greatest have every value at its bound. They give few different inputs, so Families leaves them out.
	Least    = "least"
	Greatest = "greatest"
)

const (
	// smallSize is the size up to which a search tries many inputs.
	smallSize = 10
	// maxSize is beyond the size of any input that fits in MaxGeneratedBytes.
	maxSize = 4 << 20
	// An input is made again if it turns out invalid, within these bounds on the attempts, and on the bytes written in
	// multiples of the largest input.
	maxAttempts, maxLargestInputs = 200, 3
	// maxProbeBytes keeps probes quick to make, whatever the format's least size is.
	maxProbeBytes = 128 << 10
)

// recipe is what the caller decides about an input.
type recipe struct {
	family string
	// size bounds each count and length. Unless exact is set, some are made smaller.
	size  int64
	exact bool
	// near, unless it is 0, asks for integers just below it, other than sizes.
	near int64
	// plain asks for an input that looks like a statement's sample: of the full size, with short and varied values.
	plain bool
	// maxBytes is the largest input to write.
	maxBytes int
}

// Families lists the families that mean something for this format.
func (f *Format) Families() (families []problem.Family) {
	names := []string{Random, SmallValues, Extreme, Equal}
	if slices.ContainsFunc(f.fields, func(f *field) bool { return f.list != nil }) || f.hasBlock(func(b *block) bool { return b.grid == nil && b.graph == nil }) {
		names = append(names, Ascending, Descending)
	}
	if f.hasBlock(func(b *block) bool { return b.graph != nil }) {
		names = append(names, Path, Star)
	}
	if f.hasBlock(func(b *block) bool { return b.graph != nil && !b.graph.tree }) {
		names = append(names, Dense)
	}
	if f.hasBlock(func(b *block) bool { return b.ofCases }) {
		names = append(names, ManyCases)
	}
	_, most := f.mainSize()
	for _, name := range names {
		families = append(families, problem.Family{
			Name: name, Title: Title(name), MinSize: 1, DefaultSize: min(smallSize, int(most)), MaxSize: int(most),
		})
	}
	return families
}

// Title describes a family in a few words.
func Title(family string) message.Message { return message.New("format-family." + family) }

// mainSize gives the name and the upper bound of the count or length that can be largest. The name is empty for one
// that the input does not state, and the bound is 1 if nothing varies in size.
func (f *Format) mainSize() (name string, most int64) {
	highest := make(values, len(f.fields))
	consider := func(called string, bound int64) {
		if bound > most {
			name, most = called, bound
		}
	}
	for _, field := range f.fields {
		highest[field.slot] = wholeValue(field.most)
		if field.isSize && field.edgesOf == nil {
			consider(field.name, field.most)
		}
	}
	for _, field := range f.fields {
		if (field.kind == wordKind || field.kind == textKind) && !field.bounds.exact() {
			consider("", field.most)
		}
		if field.list != nil && !field.list.exact() {
			consider("", field.list.high.whole(highest))
		}
	}
	for _, b := range f.blocks {
		if !b.count.exact() {
			consider("", b.count.high.whole(highest))
		}
	}
	return name, min(max(most, 1), maxSize)
}

// Generate makes a valid input of a family, the same for the same arguments. The size bounds its counts and lengths, and
// at the largest size they are as large as the format and MaxGeneratedBytes allow. It refuses, with a message.Message,
// if it finds no valid input.
func (f *Format) Generate(family string, seed uint64, size int) ([]byte, error) {
	var names []string
	for _, known := range f.Families() {
		names = append(names, known.Name)
	}
	_, most := f.mainSize()
	switch {
	case !slices.Contains(names, family) && family != Least && family != Greatest:
		return nil, message.New("generate.unknown-family", "Family", family, "Offered", strings.Join(names, ", "))
	case size < 1 || int64(size) > most:
		return nil, message.New("generate.bad-size", "Family", family, "Min", 1, "Max", most)
	}
	return f.generate(recipe{family: family, size: int64(size), exact: int64(size) == most && most > smallSize || family == Greatest}, seed, true)
}

// generate follows a recipe. With mayResize it departs from the size if that is too large to write, or too small to be
// valid.
func (f *Format) generate(r recipe, seed uint64, mayResize bool) ([]byte, error) {
	r.maxBytes = cmp.Or(r.maxBytes, MaxGeneratedBytes)
	maxAttemptBytes, tooLarge := maxLargestInputs*r.maxBytes, message.New("format.too-large-to-make", "LimitKiB", r.maxBytes>>10)
	random, cause := rand.New(rand.NewPCG(seed, uint64(r.size))), error(tooLarge)
	for attempt, written := 0, 0; attempt < maxAttempts && written < maxAttemptBytes; attempt++ {
		g := newGenerator(f, r, random)
		g.steps(f.steps)
		written += g.work + len(g.out)
		if !g.tooLarge {
			if cause = f.Check(g.out); cause == nil {
				return g.out, nil
			}
		}
		switch {
		case g.tooLarge && (!mayResize || r.size == 1):
			return nil, tooLarge
		case g.tooLarge:
			r.size /= 2
		case attempt >= maxAttempts/8 || written > maxAttemptBytes/2:
			// The family's own kind of values may be what cannot be valid.
			r.family = Random
			if mayResize && r.size < smallSize && attempt%smallSize == 0 {
				r.size++
			}
		}
	}
	return nil, message.New("format.cannot-make", "Cause", cause)
}

// Sample makes an input that is small enough to read, or refuses as Generate does.
func (f *Format) Sample(seed uint64) ([]byte, error) {
	const size, sizes = 4, 3
	return f.generate(recipe{family: Random, size: size + int64(seed%sizes), maxBytes: maxProbeBytes, plain: true}, seed, true)
}

// Probes are small inputs of every family, the smallest first. They are the same on every call.
func (f *Format) Probes() (probes [][]byte) {
	const count, seeds, largest = 40, 5 << 32, 6
	recipes := []recipe{{family: Least, size: 1}, {family: Greatest, size: 2, exact: true}, {family: Greatest, size: 4, exact: true}}
	for i, families := 0, f.Families(); i < 2*count; i++ {
		recipes = append(recipes, recipe{family: families[i%len(families)].Name, size: int64(2 + i*(largest-1)/count%(largest-1))})
	}
	for i, r := range recipes {
		r.maxBytes = maxProbeBytes
		input, err := f.generate(r, seeds+uint64(i), true)
		if err != nil && len(probes) == 0 && i >= 2 {
			break
		}
		if err == nil && len(probes) < count && !slices.ContainsFunc(probes, func(other []byte) bool { return string(other) == string(input) }) {
			probes = append(probes, input)
		}
	}
	slices.SortStableFunc(probes, func(a, b []byte) int { return cmp.Compare(len(a), len(b)) })
	return probes
}

// The ids of what a scale finds, if a program's time outgrows its limit on it.
const (
	growsWithSize   = "time-grows"
	growsWithValues = "grows-with-values"
)

// Scales gives a series of growing inputs for each family, up to the format's bounds, and one in which only the numbers
// grow. The given family, if it is one of the format's, goes first.
func (f *Format) Scales(first string) (scales []problem.Scale) {
	const seed = 3 << 32
	name, most := f.mainSize()
	sizes := ladder(most)
	if at := slices.IndexFunc(f.fields, func(field *field) bool { return field.name == name && field.most == most }); at >= 0 {
		sizes = f.fields[at].withinBounds(sizes)
	}
	axis := message.New("scale.length")
	if name != "" {
		axis = message.New("text", "Text", name)
	}
	step := func(value int64, r recipe) problem.Step {
		return problem.Step{Value: value, Input: func() []byte {
			input, _ := f.generate(r, seed, false) // The scale ends where no input can be made.
			return input
		}}
	}
	for _, family := range f.Families() {
		scale := problem.Scale{ID: growsWithSize, Title: family.Title, Axis: axis}
		for _, size := range sizes {
			scale.Steps = append(scale.Steps, step(size, recipe{family: family.Name, size: size, exact: true}))
		}
		if most > smallSize && family.Name == first {
			scales = slices.Insert(scales, 0, scale)
		} else if most > smallSize {
			scales = append(scales, scale)
		}
	}
	largest := slices.MaxFunc(append([]*field{{}}, f.fields...), func(a, b *field) int { return cmp.Compare(a.mostAsValue(), b.mostAsValue()) })
	if largest.mostAsValue() <= smallSize {
		return scales
	}
	byValue := problem.Scale{ID: growsWithValues, Title: message.New("scale.values"), Axis: message.New("text", "Text", largest.name)}
	for _, near := range largest.withinBounds(ladder(largest.most)) {
		byValue.Steps = append(byValue.Steps, step(near, recipe{family: Random, size: smallSize, exact: true, near: near}))
	}
	return append(scales, byValue)
}

// withinBounds starts a ladder at the field's lower bound, so that each step is labelled with the value that it has.
func (f *field) withinBounds(steps []int64) []int64 {
	if low := f.bounds.low; low.isConstant() && low.value.whole > steps[0] {
		return append([]int64{low.value.whole}, slices.DeleteFunc(steps, func(step int64) bool { return step <= low.value.whole })...)
	}
	return steps
}

func (f *field) mostAsValue() int64 {
	if f.kind != integerKind || f.isSize {
		return 0
	}
	return f.most
}

// ladder rises to most by at most a dozen round numbers.
func ladder(most int64) (steps []int64) {
	const longest = 12
	for _, series := range []struct {
		base  int64
		rungs []int64
	}{{10, []int64{1, 2, 5}}, {10, []int64{1, 3}}, {10, []int64{1}}, {100, []int64{1}}} {
		steps = nil
		for unit := int64(10); ; unit *= series.base {
			for _, rung := range series.rungs {
				if unit <= most/rung && rung*unit < most {
					steps = append(steps, rung*unit)
				}
			}
			if unit > most/series.base {
				break
			}
		}
		if steps = append(steps, most); len(steps) <= longest {
			break
		}
	}
	if most <= 10*smallSize {
		steps = append([]int64{2, 5}, steps...)
	}
	return steps
}
