package queue

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

var benchmarkMix = []share{{180, "cpp", 2.3}, {90, "c", 0.3}, {15, "java", 11}, {15, "python", 14}}

func TestARushIsShorterForMostAndItsWaitsAreForetold(t *testing.T) {
	for name, c := range map[string]struct {
		mix []share
		// The bounds on the median and the longest wait are multiples of those by turns alone.
		median, longest float64
	}{
		"the benchmark's":            {benchmarkMix, 0.4, 1.02},
		"python is the cheap one":    {[]share{{100, "python", 0.5}, {50, "cpp", 4}, {10, "kotlin", 15}}, 0.4, 1.05},
		"right and wrong in any one": {[]share{{50, "c", 1}, {30, "c", 0.2}, {25, "java", 8}, {15, "java", 2}, {5, "java", 20}}, 0.4, 1.05},
		"all alike":                  {[]share{{100, "java", 4}}, 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			students := crowd(time.Minute, c.mix...)
			got, byTurns := simulation{}.run(students), simulation{byTurns: true}.run(students)
			for percent, bound := range map[int]float64{50: c.median, 100: c.longest} {
				wait, before := percentile(got, percent, submission.wait), percentile(byTurns, percent, submission.wait)
				if t.Logf("percentile %d: %v, and by turns %v", percent, wait, before); wait.Seconds() > bound*before.Seconds() {
					t.Errorf("that is more than %v times as long", bound)
				}
			}
			told := slices.DeleteFunc(slices.Clone(got), func(s submission) bool { return s.estimate == 0 })
			if len(told) < len(got)*2/3 {
				t.Fatalf("only %d of %d had an estimate on arrival", len(told), len(got))
			}
			median, most := percentile(told, 50, submission.miss), percentile(told, 90, submission.miss)
			if t.Logf("%d estimates were off by %.2f at the median, and %.2f at the 90th percentile", len(told), median, most); median > 0.25 || most > 0.6 {
				t.Error("that is too far")
			}
		})
	}
}

// The costly languages are too rare to show in the percentiles of a whole rush.
func TestEachLanguagesWaitsAreBoundedAndHonestlyForetold(t *testing.T) {
	t.Parallel()
	for _, period := range []time.Duration{time.Minute, 4 * time.Minute} {
		students := crowd(period, benchmarkMix...)
		got, byTurns := simulation{}.run(students), simulation{byTurns: true}.run(students)
		for _, share := range benchmarkMix {
			inLanguage := func(s submission) bool { return s.Language == share.language }
			own, before := only(got, inLanguage), only(byTurns, inLanguage)
			longest := percentile(own, 100, submission.wait)
			t.Logf("%s in a rush of %v: the median wait is %v and the longest %v, and by turns %v and %v", share.language, period,
				percentile(own, 50, submission.wait), longest, percentile(before, 50, submission.wait), percentile(before, 100, submission.wait))
			if longest.Seconds() > 1.02*percentile(byTurns, 100, submission.wait).Seconds() {
				t.Error("that is longer than anyone waits by turns")
			}
			told := only(own, func(s submission) bool { return s.estimate > 0 })
			// "Or longer" is wrong only if the wait is shorter.
			untruth := func(s submission) float64 {
				if s.mayGrow && s.wait() > s.estimate {
					return 0
				}
				return s.miss()
			}
			median, most := percentile(told, 50, untruth), percentile(told, 90, untruth)
			t.Logf("%d estimates, of which %d said \"or longer\", were off by %.2f at the median, and untrue by %.2f, or %.2f at the 90th percentile",
				len(told), len(only(told, func(s submission) bool { return s.mayGrow })), percentile(told, 50, submission.miss), median, most)
			if median > 0.25 || most > 0.6 {
				t.Error("that is too far")
			}
		}
	}
}

func TestCheapResubmissionsDoNotWaitForTheWholeRush(t *testing.T) {
	t.Parallel()
	students := withResubmissions(crowd(time.Minute, benchmarkMix...))
	got, byTurns := simulation{}.run(students), simulation{byTurns: true}.run(students)
	for _, c := range []struct {
		name string
		keep func(submission) bool
		// The bounds on the median and the longest wait are multiples of those by turns alone.
		median, longest float64
	}{
		{"cheap resubmissions", func(s submission) bool { return s.resubmitted && s.Language == "c" }, 0.1, 0.5},
		{"all resubmissions", func(s submission) bool { return s.resubmitted }, 1.02, 1.02},
		{"all submissions", func(submission) bool { return true }, 0.4, 1.02},
	} {
		for percent, bound := range map[int]float64{50: c.median, 100: c.longest} {
			wait, before := percentile(only(got, c.keep), percent, submission.wait), percentile(only(byTurns, c.keep), percent, submission.wait)
			if t.Logf("%s, percentile %d: %v, and by turns %v", c.name, percent, wait, before); wait.Seconds() > bound*before.Seconds() {
				t.Errorf("that is more than %v times as long", bound)
			}
		}
	}
}

// Cheap work comes faster than it is done, so cheapest first would never reach the costly job.
func TestNothingOvertakesAJobThatCameFiveMinutesBefore(t *testing.T) {
	const arrives = time.Minute
	all := []submission{submitted("earlier", "python", 0, 200*time.Second), submitted("costly", "python", arrives, 200*time.Second)}
	for at := time.Duration(0); at < 8*time.Minute; at += 950 * time.Millisecond {
		all = append(all, submitted(fmt.Sprint(at), "c", at, 2*time.Second))
	}
	all = simulation{}.run(all)
	costly := all[slices.IndexFunc(all, func(s submission) bool { return s.UserID == "costly" })]
	var latest time.Duration
	for _, s := range all {
		if s.started < costly.started {
			latest = max(latest, s.arrives-arrives)
		}
	}
	if latest <= 0 || latest > 5*time.Minute {
		t.Errorf("the last job to overtake it came %v later", latest)
	}

	// The widest gap is between the cheapest and the costliest class that can be measured.
	measured := costs{}
	cheap, dear := submitted("a", "c", 5*time.Minute, 0), submitted("b", "python", 0, 0)
	for i := range 2 * keptSamples {
		measured.record(cheap.class(), fmt.Sprint(i), time.Nanosecond)
		measured.record(dear.class(), fmt.Sprint(i), 24*time.Hour)
	}
	cheap.ID, dear.ID = 2, 1
	if order := arrange([]*entry{&dear.entry, &cheap.entry}, nil, nil, measured, simulatedLanguages).jobIDs(); order[0] != dear.ID {
		t.Error("the cheapest job overtakes the costliest, which came five minutes before it")
	}
}

func TestOneStudentsManyCheapJobsAlternateWithOthersCostlyOnes(t *testing.T) {
	all := crowd(10*time.Second, share{10, "c", 0.3})
	for range 30 {
		all = append(all, submitted("hog", "c", 11*time.Second, time.Second))
	}
	for i := range 6 {
		all = append(all, submitted(fmt.Sprint("other-", i), "python", 12*time.Second, 10*time.Second))
	}
	all = simulation{}.run(all)
	overtaking, last := 0, all[len(all)-1]
	for _, s := range all {
		if s.UserID == "hog" && s.started > last.arrives && s.started < last.started {
			overtaking++
		}
	}
	if overtaking > 1 {
		t.Errorf("%d of the hog's jobs were taken while another student's only one waited", overtaking)
	}
}

func TestAStudentCannotMakeTheirOwnJobLookCheap(t *testing.T) {
	java := class{problemID: "p", language: "java"}
	for _, classmates := range []int{0, 1, 5, keptSamples - 1} {
		for _, trick := range []time.Duration{time.Millisecond, time.Hour} {
			measured := costs{}
			for i := range classmates {
				measured.record(java, fmt.Sprint(i), 10*time.Second)
			}
			before := measured.expect(java, simulatedLanguages).doublings("cheat")
			for range 100 {
				measured.record(java, "cheat", trick)
			}
			after := measured.expect(java, simulatedLanguages)
			if own := after.doublings("cheat"); own < before || own < after.doublings("newcomer") {
				t.Errorf("beside %d classmates, programs of %v take the student from %.2f to %.2f doublings, and a newcomer has %.2f",
					classmates, trick, before, own, after.doublings("newcomer"))
			}
			if len(after.samples) != classmates+1 {
				t.Errorf("the class has %d samples from %d students", len(after.samples), classmates+1)
			}
		}
	}
}

func TestAClassThatWasNotMeasuredIsGuessedFromOthers(t *testing.T) {
	measured := costs{}
	measured.record(class{problemID: "heavy", language: "c"}, "a", 3*time.Second)
	measured.record(class{problemID: "heavy", language: "java"}, "a", 4*time.Second)
	measured.record(class{problemID: "one", language: "kotlin"}, "a", 9*time.Second)
	measured.record(class{problemID: "two", language: "kotlin"}, "a", 20*time.Second)
	for of, want := range map[class]time.Duration{
		{problemID: "new", language: "python"}:   5 * time.Second,
		{problemID: "heavy", language: "python"}: 15 * time.Second,
		{problemID: "new", language: "kotlin"}:   9 * time.Second,
	} {
		if got := measured.expect(of, simulatedLanguages).mean(); got != want {
			t.Errorf("%+v is expected to cost %v, want %v", of, got, want)
		}
	}
}
