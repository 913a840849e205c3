package similarity

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"hash/maphash"
	"slices"

	"judge/internal/core/store"
	"judge/internal/value/program"
)

// attempt is one of a student's different programs, as it was first submitted.
type attempt struct {
	store.StudentProgram
	source program.Source
	digest [sha256.Size]byte
	// novelty is the number of bytes on lines that none of the student's earlier programs had.
	novelty int
}

// attemptChooser is given one student's submissions in order, and holds no more sources than it is to choose.
//
// It chooses the last, and those that brought the most new code. A pasted program is such a jump, so it is chosen even
// if small edits or a rewrite follow it.
type attemptChooser struct {
	limit  int
	chosen []attempt
	// seen has every attempt so far, without its source.
	seen  map[[sha256.Size]byte]attempt
	lines map[uint64]bool
	seed  maphash.Seed
}

// maxRememberedLines bounds the memory for a student who submits without end. Further lines always count as new.
const maxRememberedLines = 1 << 18

func newAttemptChooser(limit int) *attemptChooser {
	return &attemptChooser{limit: limit, seen: map[[sha256.Size]byte]attempt{}, lines: map[uint64]bool{}, seed: maphash.MakeSeed()}
}

// add counts what it leaves out.
func (c *attemptChooser) add(p store.StudentProgram, source program.Source, counts *store.SimilarityCounts) {
	digest := digestOf(source)
	next, repeated := c.seen[digest]
	switch {
	case !repeated:
		next = attempt{StudentProgram: p, digest: digest, novelty: c.noveltyOf(source)}
		c.seen[digest] = next
	case slices.ContainsFunc(c.chosen, func(a attempt) bool { return a.digest == digest }):
		counts.Repeated++
		return
	default:
		// The student has gone back to one that was dropped, and it may be their last.
		counts.Repeated, counts.Surplus = counts.Repeated+1, counts.Surplus-1
	}
	if next.source = source; len(c.chosen) == c.limit {
		least := slices.MinFunc(c.chosen, func(a, b attempt) int { return a.novelty - b.novelty })
		c.chosen = slices.DeleteFunc(c.chosen, func(a attempt) bool { return a.ID == least.ID })
		counts.Surplus++
	}
	c.chosen = append(c.chosen, next)
}

func (c *attemptChooser) noveltyOf(source program.Source) (novelty int) {
	for _, file := range source.Files {
		for _, line := range bytes.FieldsFunc(file.Content, func(r rune) bool { return r == '\n' || r == '\r' }) {
			line = bytes.TrimSpace(line)
			if hash := maphash.Bytes(c.seed, line); !c.lines[hash] {
				if novelty += len(line); len(c.lines) < maxRememberedLines {
					c.lines[hash] = true
				}
			}
		}
	}
	return novelty
}

// digestOf is equal for sources that have the same tokens because they have the same bytes, pasted or uploaded.
func digestOf(source program.Source) (digest [sha256.Size]byte) {
	sum := sha256.New()
	fmt.Fprintln(sum, source.Language, source.Encoding)
	for _, file := range source.Files {
		fmt.Fprintln(sum, len(file.Content))
		sum.Write(file.Content)
	}
	return [sha256.Size]byte(sum.Sum(nil))
}
