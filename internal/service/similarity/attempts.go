package similarity

import (
	"bytes"
	"cmp"
	"context"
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
	courseID int64
	digest   [sha256.Size]byte
	// lost is the number of bytes on lines that first appeared in it, and that the student's last attempt lacks. It is high
	// for a program that was pasted and then rewritten, at once or in steps, and low for a small edit.
	lost int
}

// chooseAttempts gives each student's last attempt, and as many of the others as there is room for. That room is shared
// by the whole class, so even in a large one it reaches the few attempts that the last ones tell nothing of.
func (svc *Service) chooseAttempts(ctx context.Context, p *plan, report reportFunc) (chosen []attempt, err error) {
	counts := &p.summary.Counts
	var candidates []attempt
	for i, s := range p.students {
		attempts, err := differentAttempts(s, func(id string) (program.Source, error) {
			report(Reading, i, 2*len(p.students))
			return svc.sourceOf(ctx, s.CourseID, id)
		})
		if err != nil {
			return nil, err
		}
		kept := min(len(attempts), svc.limits.attempts)
		counts.Repeated, counts.Surplus = counts.Repeated+len(s.programs)-len(attempts), counts.Surplus+len(attempts)-kept
		chosen, candidates = append(chosen, attempts[0]), append(candidates, attempts[1:kept]...)
	}
	lostShare := func(a attempt) float64 { return float64(a.lost) / float64(max(a.Size, 1)) }
	slices.SortStableFunc(candidates, func(a, b attempt) int { return cmp.Compare(lostShare(b), lostShare(a)) })
	room := svc.limits.roomBeside(lastAttempts(p.students))
	for _, a := range candidates {
		if room.programs == 0 || a.Size > room.bytes {
			counts.Surplus++
			continue
		}
		chosen, room = append(chosen, a), amount{room.programs - 1, room.bytes - a.Size}
	}
	return chosen, nil
}

// sourceOf gives an empty source for a submission whose course has just been erased.
func (svc *Service) sourceOf(ctx context.Context, courseID int64, submissionID string) (program.Source, error) {
	source, err := svc.db.Read(ctx).In(courseID).SubmittedSource(submissionID)
	_, err = store.Found(cmp.Or(ctx.Err(), err))
	return source, err
}

// differentAttempts gives a student's last attempt, and then the others, the one with the most lost code first.
func differentAttempts(s student, read func(submissionID string) (program.Source, error)) (attempts []attempt, err error) {
	last, err := read(s.last().ID)
	if err != nil {
		return nil, err
	}
	lines, lastDigest := lineSet{map[uint64]bool{}, maphash.MakeSeed()}, digestOf(last)
	lines.add(last)
	attempts = []attempt{{StudentProgram: s.last(), courseID: s.CourseID, digest: lastDigest}}
	seen := map[[sha256.Size]byte]bool{}
	for _, p := range s.programs[:len(s.programs)-1] {
		source, err := read(p.ID)
		if err != nil {
			return nil, err
		}
		digest := digestOf(source)
		switch {
		case seen[digest]:
		case digest == lastDigest:
			attempts[0].StudentProgram = p
		default:
			attempts = append(attempts, attempt{p, s.CourseID, digest, lines.add(source)})
		}
		seen[digest] = true
	}
	slices.SortStableFunc(attempts[1:], func(a, b attempt) int { return b.lost - a.lost })
	return attempts, nil
}

// lineSet has the hashes of lines, without their indentation.
type lineSet struct {
	hashes map[uint64]bool
	seed   maphash.Seed
}

// maxRememberedLines bounds the memory for a student who submits without end. Further lines always count as new.
const maxRememberedLines = 1 << 18

// add gives the number of bytes on the lines that are new.
func (s lineSet) add(source program.Source) (added int) {
	for _, file := range source.Files {
		for line := range bytes.FieldsFuncSeq(file.Content, func(r rune) bool { return r == '\n' || r == '\r' }) {
			line = bytes.TrimSpace(line)
			if hash := maphash.Bytes(s.seed, line); !s.hashes[hash] {
				if added += len(line); len(s.hashes) < maxRememberedLines {
					s.hashes[hash] = true
				}
			}
		}
	}
	return added
}

// digestOf is equal for sources that have the same bytes, whether they were pasted or uploaded.
func digestOf(source program.Source) [sha256.Size]byte {
	sum := sha256.New()
	fmt.Fprintln(sum, source.Language, source.Encoding)
	for _, file := range source.Files {
		fmt.Fprintln(sum, len(file.Content))
		sum.Write(file.Content)
	}
	return [sha256.Size]byte(sum.Sum(nil))
}
