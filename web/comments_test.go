package web

import (
	"net/http"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/core/store"
	"judge/internal/service/review"
	"judge/internal/value/program"
)

func TestACommentIsMarkdownInWhichCodeStaysAsTyped(t *testing.T) {
	for markdown, want := range map[string]string{
		"Use `a[i]` and **not** vector<int>":          "<p>Use <code>a[i]</code> and <strong>not</strong> vector&lt;int&gt;</p>",
		"<script>alert(1)</script>":                   "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>",
		"# of steps\n[i]: x":                          "<p># of steps<br>\n[i]: x</p>",
		"![plot](https://example.org/a.png)":          `<p><a href="https://example.org/a.png">plot</a></p>`,
		"[run](javascript:alert(1))":                  `<p>[run](javascript:alert(1))</p>`,
		"map<std::string,int> f[0](x) *y*":            "<p>map&lt;std::string,int&gt; f[0](x) <em>y</em></p>",
		"def __init__(**kw): a*b*c + 2**10 + (x)*(y)": "<p>def __init__(**kw): a*b*c + 2**10 + (x)*(y)</p>",
		"**굵게**와":                                     "<p><strong>굵게</strong>와</p>",
		"See https://example.org/a":                   `<p>See <a href="https://example.org/a">https://example.org/a</a></p>`,
		"```c\nif (a < b) {}\n```\n- one":             "<pre><code class=\"language-c\">if (a &lt; b) {}\n</code></pre>\n<ul>\n<li>one</li>\n</ul>",
	} {
		if got := strings.TrimSpace(string(apptest.Must(commentHTML(markdown)))); got != want {
			t.Errorf("%q gives %q, want %q", markdown, got, want)
		}
	}
}

// BenchmarkCommentHTML has the texts that are known to be slow for Markdown parsers, at the greatest length.
func BenchmarkCommentHTML(b *testing.B) {
	for _, part := range []string{"plain words ", ">", "- ", "*a ", "a* _b", "[", "[a](", "![[]()", "`a``", "<a:"} {
		text := []byte(strings.Repeat(part, review.MaxCommentLength/len(part)))
		b.Run(part, func(b *testing.B) {
			for b.Loop() {
				_ = commentMarkdown.Convert(text, new(strings.Builder))
			}
		})
	}
}

func TestCommentsStandAfterTheirLinesInAnyFile(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	ann := r.User("ann", store.Student)
	id := r.handIn(ann, r.practiceProblem(), accepted, program.Source{Files: []program.File{
		{Path: "main.c", Content: []byte("int alpha;\r\nint beta;\r\nint main(void) {}")}, {Path: "a.h", Content: []byte("int gamma;\rint delta;\r")},
	}})
	comment := func(namesAndValues ...string) reply {
		return r.deskForm(r.assistant, id, "/comments").with(namesAndValues...).submit()
	}
	comment("file", "1", "first", "1", "comment", "ONE").expect(t, http.StatusSeeOther)
	comment("first", "1", "last", "2", "comment", "TWO").expect(t, http.StatusSeeOther)
	comment("first", "3", "earlier", "ONE", "comment", "THREE").expect(t, http.StatusSeeOther)
	comment("comment", strings.Repeat("😀", review.MaxCommentLength)).expect(t, http.StatusSeeOther)
	for refusal, fields := range map[string][]string{
		"has 3 lines": {"first", "4", "comment", "x"}, "has 2 lines": {"file", "1", "first", "2", "last", "1", "comment", "x"}, "no such file": {"file", "2", "first", "1", "comment", "x"},
		"Write something": {"comment", " "}, "at most 4000": {"comment", strings.Repeat("x", review.MaxCommentLength+1)},
	} {
		comment(fields...).expect(t, http.StatusUnprocessableEntity, refusal)
	}

	r.as(ann).get("/submissions/"+id).lacks(t, "ONE")
	r.deskForm(r.assistant, id, "/release").submit().expect(t, http.StatusSeeOther)
	r.as(ann).get("/").expect(t, http.StatusOK, "new feedback")
	rest := r.as(ann).get("/submissions/" + id).body
	for _, part := range []string{"😀", "alpha", "beta", "Lines 1–2", "TWO", "main", "ONE", "THREE", "gamma", "ONE", "delta"} {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%s is missing from the page, or out of order", part)
		}
	}
}

func TestAStudentsWordsWaitOnTheListUntilStaffDealWithThem(t *testing.T) {
	t.Parallel()
	r := newMarkingRoom(t)
	ann, id := r.student("ann")
	bo, other := r.student("bo")
	student, page := r.as(ann), "/submissions/"+id
	r.comment(r.assistant, id, "Tpyo")
	r.comment(r.assistant, other, "Tpyo")
	student.post(page+"/threads/1", "reply-1", "Too early").expect(t, http.StatusNotFound)
	student.post(page+"/regrade", "regrade", "Too early").expect(t, http.StatusUnprocessableEntity, "not being taken")
	r.deskForm(r.assistant, id, "/comments/1").with("edit-1", "Typo", "everywhere-1", "on").submit().expect(t, http.StatusSeeOther)
	r.teacher.get(deskPath(other)).expect(t, http.StatusOK, "Typo").lacks(t, "Tpyo", "edited")
	r.mark(r.assistant, id)
	r.release()

	send := func(action, field, text string) {
		t.Helper()
		student.formIn(t, student.get(page), page+action).with(field, text).submit().expect(t, http.StatusSeeOther)
	}
	send("/threads/1", "reply-1", "THANKS")
	send("/regrade", "regrade", "LOOK AGAIN")
	r.as(r.assistant).get("/marking/requests?mine=1").expect(t, http.StatusOK, "THANKS", "LOOK AGAIN")
	apptest.Must(r.Reviews.AskRegrade(t.Context(), bo.Actor, other, "Me too"))
	r.teacher.get(deskPath(id)+"?state=requests").expect(t, http.StatusOK, "Next request", deskPath(other)+"?state=requests")
	r.must(r.Reviews.Reply(t.Context(), r.teacher.who.Actor, other, 4, "No"))
	r.teacher.get("/marking/requests?mine=1").expect(t, http.StatusOK, "Nothing is waiting")
	r.deskForm(r.assistant, id, "/comments/1").with("delete-1", "1").submit().expect(t, http.StatusUnprocessableEntity, "not deleted")
	r.teacher.post(page+"/comments/3", "edit-3", "Other words").expect(t, http.StatusForbidden)

	closing := r.deskForm(r.assistant, id, "/threads/1").with("close-1", "1")
	send("/threads/1", "reply-1", "BUT WHY")
	closing.submit().expect(t, http.StatusConflict, "BUT WHY")
	r.deskForm(r.assistant, id, "/threads/1").with("close-1", "1").submit().expect(t, http.StatusSeeOther)
	r.deskForm(r.assistant, id, "/threads/3").with("close-3", "1").submit().expect(t, http.StatusUnprocessableEntity, "needs an answer")
	r.deskForm(r.assistant, id, "/threads/3").with("reply-3", "IT STANDS").submit().expect(t, http.StatusSeeOther)
	r.teacher.get("/marking/requests").expect(t, http.StatusOK, "Nothing is waiting")
	student.get("/").expect(t, http.StatusOK, "new feedback")

	again := student.formIn(t, student.get(page).expect(t, http.StatusOK, "IT STANDS"), page+"/threads/3").with("reply-3", "Once more")
	r.save(r.path+"/rubric", "regrades", "")
	again.submit().expect(t, http.StatusUnprocessableEntity, "not being taken")
}
