package web

import (
	"fmt"
	"testing"
	"time"

	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/service/course"
	"judge/internal/value/program"
	"judge/internal/value/report"
)

// classWithCopies moves the teacher to a second term, and gives an assistant of that term alone. Ben has most of Hana's
// program and one of her mistakes. Three others have the program of a student of the first term.
func (r *room) classWithCopies() (address string, assistant apptest.Account) {
	ctx, teacher := r.t.Context(), r.teacher.who.Actor
	r.must(r.Courses.SaveDetails(ctx, teacher, course.Details{Name: "Algorithms, Spring", TimeZone: "UTC"}))
	handedDown := apptest.InC(apptest.Functions(1, 3))
	r.HandIn(apptest.HandedIn{Name: "graduate", FullName: "Olivia Old", Source: handedDown, At: r.Now().AddDate(0, -6, 0)})
	term := apptest.Must(r.Courses.StartNextTerm(ctx, teacher, course.NextTerm{Details: course.Details{Name: "Algorithms, Autumn", TimeZone: "UTC"}}))
	operator := access.OperatorIn(term)
	problemID := apptest.Must(r.Courses.ProblemID(ctx, operator, "expansion"))
	sections := []string{apptest.Must(r.Courses.SaveSection(ctx, operator, "", "Morning")), apptest.Must(r.Courses.SaveSection(ctx, operator, "", "Evening"))}

	wrong := &report.Explanation{Behaviour: &report.Behaviour{Fingerprint: "theirs"}, Diagnosis: &report.Diagnosis{ID: "jumps-walls"}}
	reversed := &report.Explanation{Behaviour: &report.Behaviour{Fingerprint: "reversed"}}
	first, second := apptest.Functions(2, 2), apptest.Functions(3, 2)
	class := append(apptest.Bystanders(24), []apptest.HandedIn{
		{Name: "hana", FullName: "김하나", Source: apptest.InC(first), Wrong: wrong},
		{Name: "hana", Source: apptest.InC(first + second)},
		{Name: "ben", FullName: "Benjamin Featherstonehaugh", Source: apptest.InC(apptest.Disguised(second + "int twice(int x) {\n    return 2 * x;\n}\n\n" + first)), Wrong: wrong},
		{Name: "cy", FullName: "Cy Young", Source: handedDown}, {Name: "dee", FullName: "Dee Park", Source: handedDown}, {Name: "eve", FullName: "이이브", Source: handedDown},
		{Name: "fay", FullName: "Fay Wray", Source: apptest.InC(apptest.Functions(4, 2)), Wrong: reversed},
		{Name: "gus", FullName: "Gus Grant", Source: program.SingleFile("main.py", "python", []byte("print(input()[::-1])\n")), Wrong: reversed},
	}...)
	for i := range class {
		class[i].CourseID, class[i].ProblemID, class[i].SectionID, class[i].At = term, problemID, sections[i%2], r.Now().Add(time.Duration(i-len(class))*47*time.Minute)
	}
	r.HandIn(class...)
	return fmt.Sprintf("/problems/%s/similarity?course=%d", problemID, term), r.UserIn(term, "assistant", store.Assistant)
}

func TestCheckingAndDismissingSimilarCodeInABrowser(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	address, assistant := r.classWithCopies()
	b := openBrowser(t, r.Judge)
	look := func(name string) {
		if takesScreenshots() || name == "result" || name == "pair" {
			b.look("similar-" + name)
		}
		if takesScreenshots() {
			b.follow("#language button")
			b.look("similar-" + name + "-ko")
			b.follow("#language button")
		}
	}
	b.step("the result arrives in the open page", func() {
		b.become(r.teacher.who)
		b.visit(address)
		look("unchecked")
		b.follow("#check button")
		b.expect("#progress", "Starting")
		look("waiting")
		r.must(r.Similarity.RunNext(t.Context()))
		b.expect(".similar-group", "4 students", "Olivia Old", "Algorithms, Spring", "Dee Park")
		b.expect("#standing-out", "7 pairs stand out")
		look("result")
	})
	b.step("a rare mistake in different code has its own list", func() {
		b.expect(".by-mistake", "Fay Wray", "Gus Grant", "2 of 31 students")
		b.follow(".by-mistake a")
		b.expect(".similar-pair", "has no score", "only these two", "print(input()")
		look("mistake-pair")
		b.visit(address)
	})
	b.step("a pair shows its evidence", func() {
		b.follow(".similar-pairs li:nth-child(7) a")
		b.expect("#authors", "Submitted this code first", "김하나", "Attempt 2 of 2", "Submitted it 47 minutes later", "Benjamin")
		b.expect("#mistakes ~ ul", "Of 31 students, only these two")
		look("pair")
		b.click("#passage-1 header a")
		b.click("#passage-2:target figure:last-child a")
		b.wait(".matched #b-2:target")
	})
	b.step("it is dismissed and restored", func() {
		b.fill("[name=note]", "Pair programming, as agreed")
		b.follow("#dismiss button")
		b.expect("#standing-out", "6 pairs")
		b.follow("#show-dismissed")
		b.expect(".similar-pairs", "김하나", "Dismissed by teacher at", "as agreed")
		look("dismissed")
		b.follow(".similar-pairs a")
		look("dismissed-pair")
		b.follow("#dismissal button")
		b.follow(".similarity .tabs a")
		b.expect("#standing-out", "7 pairs")
	})
	b.step("an assistant of this term gets no name from the last", func() {
		b.become(assistant)
		b.visit(address + "&section=Evening")
		b.expect(".similar-pairs", "A student of another course", "Only staff of both courses")
		if b.eval(`/Olivia|graduate|Spring/.test(document.documentElement.outerHTML)`) != "false" {
			b.t.Errorf("the page tells of the other course:\n%s", b.text("main"))
		}
		look("assistant")
	})
}
