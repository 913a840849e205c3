package web

import (
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
	"judge/internal/base/textfile"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/judging/expansion"
	"judge/internal/service/authoring"
	"judge/internal/service/similarity"
	"judge/internal/value/program"
)

func decoded[T any](t *testing.T, got reply) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(got.body), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, got.body)
	}
	return value
}

func TestACheckForSimilarCodeThroughTheAPI(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	const address = "/api/v1" + similar
	text := apptest.Functions(1, 3)
	r.HandIn(append(apptest.Bystanders(4), apptest.HandedIn{Name: "ann", Source: apptest.InC(text)}, apptest.HandedIn{Name: "bob", Source: apptest.InC(apptest.Disguised(text))})...)
	r.teacher.get(address).expect(t, http.StatusOK, `{"status":"none"}`)
	started := r.teacher.post(address).expect(t, http.StatusAccepted, `{"status":"queued"}`)
	r.teacher.get(similar).expect(t, http.StatusOK, "Starting…", `<noscript><meta http-equiv="refresh"`).lacks(t, "Check for similar code")
	r.must(r.Similarity.RunNext(t.Context()))

	check := decoded[apiSimilarityCheck](t, r.teacher.get(started.header.Get("Location")).expect(t, http.StatusOK, `"status":"done"`))
	first := check.Result.Pairs[0]
	if first.A.User != "ann" || first.B.User != "bob" || !first.StandsOut || first.Identical || check.Result.Students != 6 {
		t.Errorf("of %d students, the first pair is %+v", check.Result.Students, first)
	}
	pair := decoded[apiSimilarPair](t, r.teacher.get(address+"/"+first.B.UserID+"/"+first.A.UserID).expect(t, http.StatusOK))
	if len(pair.Passages) == 0 || pair.Passages[0].A.First != 1 || pair.Passages[0].B.First != 2 || pair.Passages[0].A.Path != "main.c" {
		t.Errorf("the passages are %+v, want the first from line 1, and from after bob's comment", pair.Passages)
	}
	r.teacher.get(address+"?dismissed=true&page=x").expect(t, http.StatusOK, `"page":1,"pages":1,"pairs":[]`)
	r.teacher.get(address+"?section=none").expect(t, http.StatusNotFound)
	r.teacher.get(address+"/"+first.A.UserID+"/"+first.A.UserID).expect(t, http.StatusNotFound)
	r.teacher.post("/api/v1/problems/none/similarity").expect(t, http.StatusNotFound)
}

func TestStudentsSeeNoTraceOfACheck(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	student := visitor{r.teacher.server, r.User("twin", store.Student)}
	source := apptest.InC(apptest.Functions(1, 2))
	ids := r.HandIn(apptest.HandedIn{Name: "twin", Source: source}, apptest.HandedIn{Name: "other-twin", Source: source})
	own, _, err := r.Submissions.List(t.Context(), student.who.Actor, store.SubmissionFilter{})
	r.must(err)
	formIDs := regexp.MustCompile(`[A-Z2-7]{26}`)
	seen := func() (pages string) {
		for _, address := range []string{"/", builtIn, "/submissions", "/submissions/" + own[0].ID, "/api/v1/submissions/" + own[0].ID} {
			pages += formIDs.ReplaceAllString(student.get(address).expect(t, http.StatusOK).body, "")
		}
		return pages + r.teacher.get("/api/v1/gradebook").body
	}
	before, pair := seen(), store.PairOf(ids["twin"], ids["other-twin"])
	r.CheckSimilarity(access.Operator, "expansion")
	r.must(r.Similarity.Dismiss(t.Context(), r.teacher.who.Actor, "expansion", pair, "A note"))
	if after := seen(); after != before || strings.Contains(after, "/similarity") {
		t.Error("a check and a dismissal changed a student's pages or the grades, or those link to it")
	}
	r.teacher.post("/preview", "on", "1").expect(t, http.StatusSeeOther)
	r.teacher.get(builtIn).expect(t, http.StatusOK).lacks(t, "/similarity")
	r.teacher.get(pairPage(pair)).expect(t, http.StatusForbidden).lacks(t, "other-twin")
}

var tags = regexp.MustCompile(`<[^>]*>`)

// excerptsIn gives the text of the passages on a pair's page.
func excerptsIn(page reply) string {
	_, excerpts, _ := strings.Cut(page.body, `id="passages"`)
	excerpts, _, _ = strings.Cut(excerpts, `id="programs"`)
	return tags.ReplaceAllString(excerpts, "")
}

func TestPassagesAreMarkedInEveryLanguageAsFilesAreReallySaved(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	var class []apptest.HandedIn
	examples := apptest.Must(fs.Glob(expansion.Examples(), "accepted/*"))
	for _, name := range examples {
		source, comment := apptest.Example(name), "//"
		if source.Language = apptest.Must(r.Languages().Choose("", name)).ID; path.Ext(name) == ".py" {
			comment = "#"
		}
		// The copy is pasted, in CP949 and with Windows' line ends, after three lines of comments.
		copied := strings.Repeat(comment+" \xc7\xd1\xb1\xdb <script>\n", 3) + string(source.Main().Content)
		pasted := program.SingleFile("", source.Language, []byte(strings.ReplaceAll(copied, "\n", "\r\n"))).WithEncoding(textfile.CP949)
		class = append(class, apptest.HandedIn{Name: name, Source: source}, apptest.HandedIn{Name: name + "-copy", Source: pasted})
	}
	ids := r.HandIn(class...)
	r.CheckSimilarity(access.Operator, "expansion")
	for _, name := range examples {
		page := r.teacher.get(pairPage(store.PairOf(ids[name], ids[name+"-copy"]))).expect(t, http.StatusOK, "Stands out", `id="a-1"`, `id="b-1"`, "한글 &lt;script&gt;")
		lines := strings.Split(strings.TrimSpace(string(apptest.Example(name).Main().Content)), "\n")
		middle := template.HTMLEscapeString(lines[len(lines)/2])
		if excerpts := excerptsIn(page); !strings.Contains(excerpts, fmt.Sprint(len(lines)/2+1)+middle) || !strings.Contains(excerpts, fmt.Sprint(len(lines)/2+4)+middle) {
			t.Errorf("the passages of %s lack its middle line under each side's own number:\n%s", name, excerpts)
		}
	}
}

func TestThePageOfAPairIsBoundedForProgramsOnOneLine(t *testing.T) {
	t.Parallel()
	testenv.Soak(t)
	r := newRoom(t).withTeacher()
	var forwards, backwards string
	for i := range 120 {
		function := strings.ReplaceAll(apptest.Functions(i, 1), "\n", " ")
		forwards, backwards = forwards+function, function+backwards
	}
	ids := r.HandIn(apptest.HandedIn{Name: "ann", Source: apptest.InC(forwards)}, apptest.HandedIn{Name: "bob", Source: apptest.InC(backwards)})
	r.CheckSimilarity(access.Operator, "expansion")
	page := r.teacher.get(pairPage(store.PairOf(ids["ann"], ids["bob"]))).expect(t, http.StatusOK, "Too long to repeat here", `id="a-100"`)
	if len(page.body) > 2*maxExcerptBytes {
		t.Errorf("the page has %d bytes for two programs of %d", len(page.body), len(forwards))
	}
}

func TestTheTabSaysWhyThereAreNoPairs(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	for i, want := range []string{"No student had submitted", "Only one student", "anything of their own in common"} {
		r.CheckSimilarity(access.Operator, "expansion")
		r.teacher.get(similar).expect(t, http.StatusOK, want, "Check again")
		r.HandIn(apptest.HandedIn{Name: fmt.Sprint("student", i), Source: apptest.InC([]string{apptest.Functions(1, 1), "// To do.", ";"}[i])})
	}
	r.ended().teacher.get(similar).expect(t, http.StatusOK, "One submission has arrived since").lacks(t, "Check again")
}

func TestFormsLeadBackToThePlaceInTheList(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	class, section := apptest.Bystanders(30), apptest.Must(r.Courses.SaveSection(t.Context(), r.teacher.who.Actor, "", "Morning"))
	for i := range class {
		class[i].SectionID = section
	}
	r.HandIn(class...)
	r.CheckSimilarity(access.Operator, "expansion")
	place := "?page=2&section=" + section
	inPage := template.HTMLEscapeString(place)
	last := apptest.Must(r.Similarity.Report(t.Context(), r.teacher.who.Actor, "expansion", similarity.Filter{Page: 2})).Result.Pairs[0]
	pair := pairPath("expansion", last.Pair)
	r.teacher.get(similar+place).expect(t, http.StatusOK, "Page 2 of", `action="`+similar+inPage, pair+inPage)
	r.teacher.get(pair+place).expect(t, http.StatusOK, pair+"/dismiss"+inPage, similar+inPage+"#pairs")
	for _, form := range []string{pair + "/dismiss", pair + "/restore", similar} {
		if to := r.teacher.post(form+place).expect(t, http.StatusSeeOther).header.Get("Location"); !strings.HasSuffix(to, place[1:]) {
			t.Errorf("%s leads to %s, want the same page and section", form, to)
		}
	}
}

func TestThePageOfAPairTellsOriginsStarterCodeAndALateDismissal(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	teacher, id := r.teacher.who.Actor, r.EchoProblem("Lab")
	skeleton, own := apptest.Functions(9, 1), apptest.Functions(1, 3)
	changed := strings.Replace(own, "return total", "return -total", 1)
	hand := func(name, text string, hoursAgo time.Duration) apptest.HandedIn {
		return apptest.HandedIn{Name: name, ProblemID: id, Source: apptest.InC(skeleton + text), At: r.Now().Add(-hoursAgo * time.Hour)}
	}
	ids := r.HandIn(hand("writer", own, 9), hand("thief", changed+apptest.Functions(2, 3), 4), hand("writer", changed, 1))
	r.CheckSimilarity(teacher, id)
	r.teacher.get(similarityPath(id)).expect(t, http.StatusOK, "No starter code")
	r.must(r.Authoring.AddLabFiles(t.Context(), teacher, id, authoring.StarterFiles, apptest.InC(skeleton)))
	r.CheckSimilarity(teacher, id)
	r.teacher.get(similarityPath(id)).expect(t, http.StatusOK, "newer than the last submission: main.c", "All of writer&#39;s code is in thief&#39;s")

	students := store.PairOf(ids["writer"], ids["thief"])
	page := similarityPath(id) + "/" + students[0] + "/" + students[1]
	r.teacher.get(page).expect(t, http.StatusOK, "First submitted most of it", "Submitted it 5 hours later", `class="line given"`)
	if pair := decoded[apiSimilarPair](t, r.teacher.get("/api/v1"+page)); !pair.Ordered || pair.A.User != "writer" || pair.A.Share != 1 || !pair.A.Origin.ReceivedAt.Before(pair.B.ReceivedAt) {
		t.Errorf("the API gives %+v, want the writer first, with an earlier origin", pair)
	}
	stale := onPage(page, page+"/dismiss")(r)()
	r.must(r.Similarity.Dismiss(t.Context(), teacher, id, students, "A colleague's note"))
	stale.with("note", "Mine").submit().expect(t, http.StatusConflict, "Restore to the list", "Save my note instead", `value="Mine"`).lacks(t, "Dismiss this pair")
	r.teacher.get("/log").expect(t, http.StatusOK, `<span class="tag">lab</span> Dismissed the similar code of writer and thief, at`)
}
