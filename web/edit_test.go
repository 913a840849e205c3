package web

import (
	"net/http"
	"testing"
)

// preview presses Preview on the Edit page, and gives the page and its form.
func (r *room) preview(form tab) (reply, tab) {
	r.t.Helper()
	page := form.with("preview", "1").submit().expect(r.t, http.StatusOK)
	return page, r.teacher.formIn(r.t, page, form.action)
}

func TestTypingTheCodeOfAnotherTranslationAsksBeforeReplacingIt(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.save(own+"/edit", "lang", "en", "text", "In English.")
	r.save(own+"/edit", "lang", "ko", "text", "한국어로.")
	asked := r.teacher.open(t, own+"/edit?lang=en").with("lang", "ko").submit().expect(t, http.StatusUnprocessableEntity, `name="replace"`)
	r.teacher.get(own+"?lang=ko").expect(t, http.StatusOK, "한국어로.")
	r.teacher.formIn(t, asked, own+"/edit").with("replace", "on").submit().expect(t, http.StatusSeeOther)
	r.teacher.get(own+"?lang=ko").expect(t, http.StatusOK, "In English.")
}

func TestUploadingOverAPictureAsksFirst(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.save(own+"/edit", "files@map.png", "old")
	asked := r.teacher.open(t, own+"/edit").with("files@map.png", "new").submit().expect(t, http.StatusUnprocessableEntity, "map.png")
	r.teacher.get(own+"/files/map.png").expect(t, http.StatusOK, "old")
	r.teacher.formIn(t, asked, own+"/edit").with("replace", "on").submit().expect(t, http.StatusSeeOther)
	r.teacher.get(own+"/files/map.png").expect(t, http.StatusOK, "new")
}

func TestAPreviewRemovesNoPicture(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.save(own+"/edit", "files@map.png", "picture")
	_, form := r.preview(r.teacher.open(t, own+"/edit").with("remove", "map.png"))
	r.teacher.get(own+"/files/map.png").expect(t, http.StatusOK, "picture")
	form.submit().expect(t, http.StatusSeeOther)
	r.teacher.get(own+"/files/map.png").expect(t, http.StatusNotFound)
}

func TestAPreviewsUploadsAreShownAndThenSaved(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	page, form := r.preview(r.teacher.open(t, own+"/edit").with("text", "![map](map.png)", "files@map.png", "picture"))
	address := own + "/other-files/" + form.fields.Get("pending") + "/map.png"
	page.expect(t, http.StatusOK, `src="`+address)
	r.teacher.get(address).expect(t, http.StatusOK, "picture")
	r.teacher.get(own+"/files/map.png").expect(t, http.StatusNotFound)
	form.submit().expect(t, http.StatusSeeOther)
	r.teacher.get(own+"/files/map.png").expect(t, http.StatusOK, "picture")
}

func TestAReleasedClientsPreviewStillKeepsItsUploads(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.teacher.post(own+"/edit", "title", "Own", "lang", "en", "format", "md", "text", "Unsaved.", "preview", "1", "files@map.png", "picture").expect(t, http.StatusOK)
	r.teacher.get(own+"/files/map.png").expect(t, http.StatusOK, "picture")
	r.teacher.get(own).expect(t, http.StatusOK).lacks(t, "Unsaved.")
}

func TestAGroupWithNoTestIsWarnedOfAndLeftOutOfTheStatement(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.save(own+"/settings", "group-0", "small", "points-0", "20", "group-1", "medium", "points-1", "30", "group-2", "enormous", "points-2", "50")
	r.save(own+"/tests", "group-1", "small", "group-2", "medium", "group-3", "medium")
	for _, page := range []string{"/settings", "/tests"} {
		r.teacher.get(own+page).expect(t, http.StatusOK, `id="empty-groups"`)
	}
	r.must(r.Authoring.Publish(t.Context(), r.teacher.who.Actor, "own"))
	student := visitor{r.teacher.server, r.User("student", "student")}
	student.get(own).expect(t, http.StatusOK, ">40%<", ">60%<").lacks(t, "enormous")
}
