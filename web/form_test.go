package web

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/testenv"
)

// formTrial is one route's form in a room of its own.
type formTrial struct {
	*room
	formCase
	route route
	open  func() tab
}

// forEachForm fails for a form that is missing from formCases.
func forEachForm(t *testing.T, check func(formTrial)) {
	listed := maps.Clone(formCases)
	for _, r := range new(Server).routes() {
		c, known := formCases[r.path]
		switch {
		case !r.isForm(), slices.Contains(switches, r.path):
			continue
		case !known:
			t.Errorf("%s is missing from formCases", r.path)
			continue
		}
		delete(listed, r.path)
		t.Run(r.path, func(t *testing.T) {
			t.Parallel()
			room := newRoom(t)
			if r.path != "/setup/:secret" {
				room.withTeacher()
			}
			// This copy of the route has handlers that belong to the room's server.
			routes := room.stranger.server.routes()
			r = routes[slices.IndexFunc(routes, func(other route) bool { return other.isForm() && other.path == r.path })]
			check(formTrial{room, c, r, c.prepare(room)})
		})
	}
	for path := range listed {
		t.Errorf("%s is in formCases, and is no form", path)
	}
}

func (f formTrial) filled() tab { return f.open().with(f.typed...).with(f.chosen...) }

func TestEveryFormKeepsItsThreePromises(t *testing.T) {
	t.Parallel()
	forEachForm(t, func(f formTrial) {
		f.hasItsHiddenFields()
		if f.route.audience > anyone {
			f.survivesSigningOut()
		}
		if f.meanwhile != nil {
			f.isRefusedWhenStale()
		}
		f.actsOnce()
	})
}

func TestEveryFormTakesTheReleasedFieldsAlone(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	forEachForm(t, func(f formTrial) {
		form, before := f.filled().without(idField, basisField).without(f.newFields...), rowsIn(f.Dir)
		f.expectActed(form.submit(), before)
	})
}

func (f formTrial) hasItsHiddenFields() {
	form := f.open()
	switch overwrites := f.route.state != nil; {
	case f.route.page == nil:
		f.t.Fatal("the route has no page on which to show its form again")
	case form.fields.Get(idField) == "":
		f.t.Fatalf("the form has no field %s", idField)
	case overwrites != form.fields.Has(basisField), overwrites != (f.meanwhile != nil):
		f.t.Fatalf("has a state: %t, a field %s: %t, a case for going stale: %t", overwrites, basisField, form.fields.Has(basisField), f.meanwhile != nil)
	case !overwrites:
		return
	}
	// A value that the state has in another form than its field would be taken for one that the user typed.
	for _, row := range f.stateOf(form).rows {
		for _, v := range row.values {
			if shown := v.sentIn(form.fields, row.suffix); v.field != "" && (v.checkbox || form.fields.Has(v.field+row.suffix)) && shown != v.value {
				f.t.Errorf("the field %s%s shows %q, and the state has %q", v.field, row.suffix, shown, v.value)
			}
		}
	}
}

func (f formTrial) stateOf(form tab) formState {
	server, request := f.teacher.server, httptest.NewRequest(http.MethodPost, form.action, nil)
	request.Form = form.fields
	c := server.echo.NewContext(request, httptest.NewRecorder())
	server.echo.Router().Find(http.MethodPost, request.URL.Path, c)
	request.AddCookie(&http.Cookie{Name: sessionCookie, Value: f.teacher.who.Session})
	f.must(server.authorise(c, member))
	return f.route.state(apptest.Must(viewOf(c, f.route.page)))
}

func (f formTrial) expectUnchanged(before storedRows, when string, ignored ...string) {
	f.t.Helper()
	if tables := before.changedTables(rowsIn(f.Dir), ignored...); len(tables) > 0 {
		f.t.Errorf("%s, the form changed the tables %v", when, tables)
	}
}

func (f formTrial) expectTypedIn(page reply, action string) {
	f.t.Helper()
	if len(f.typed) == 0 {
		return
	}
	forms := slices.DeleteFunc(f.teacher.formsIn(page, action), func(form tab) bool { return form.action != action || !form.fields.Has(f.typed[0]) })
	if len(forms) == 0 {
		f.t.Fatalf("the form is not shown again:\n%s", page.body)
	}
	for i := 0; i < len(f.typed); i += 2 {
		forms[0].expectField(f.t, f.typed[i], f.typed[i+1])
	}
}

func (f formTrial) expectActed(answer reply, before storedRows) {
	f.t.Helper()
	if answer.status != http.StatusSeeOther {
		answer.expect(f.t, http.StatusOK)
	}
	if !f.storesNothing && len(before.changedTables(rowsIn(f.Dir), "form_receipts")) == 0 {
		f.t.Error("the form changed nothing")
	}
}

func (f formTrial) survivesSigningOut() {
	form, before := f.filled(), rowsIn(f.Dir)
	form.visitor = f.stranger
	signIn := f.stranger.formIn(f.t, form.submit().expect(f.t, http.StatusUnauthorized), "/signin").with("name", "teacher", "password", f.teacher.who.Password)
	signedIn := signIn.submit().expect(f.t, http.StatusTemporaryRedirect)
	// A browser now posts the same fields to the new address.
	signIn.action, signIn.who.Session = signedIn.header.Get("Location"), signedIn.session()
	resumed := signIn.submit().expect(f.t, http.StatusOK, "has not been sent")
	resumed.lacks(f.t, f.teacher.who.Password, newPassword[1])
	f.expectTypedIn(resumed, form.action)
	f.expectUnchanged(before, "sent after signing out", "tokens", "form_receipts")
}

func (f formTrial) isRefusedWhenStale() {
	older := f.filled()
	f.meanwhile(f.room, f.open)
	before := rowsIn(f.Dir)
	f.expectTypedIn(older.submit().expect(f.t, http.StatusConflict, `id="changed"`), older.action)
	f.expectUnchanged(before, "sent from an older tab")
}

func (f formTrial) actsOnce() {
	form, before, shown := f.filled(), rowsIn(f.Dir), f.open()
	var answers [2]reply
	var clicks sync.WaitGroup
	for i := range answers {
		clicks.Go(func() { answers[i] = form.submit() })
	}
	clicks.Wait()
	f.expectActed(answers[0], before)
	after := rowsIn(f.Dir)
	for _, again := range []reply{answers[1], form.submit()} {
		first := answers[0]
		preview := f.storesNothing && first.status == http.StatusOK
		switch {
		case again.status != first.status || again.header.Get("Location") != first.header.Get("Location"):
			f.t.Errorf("sent again, the form gave %d to %q, and not its first answer, %d to %q", again.status, again.header.Get("Location"), first.status, first.header.Get("Location"))
		case again.session() != first.session():
			f.t.Error("sent again, the form began another session")
		case again.body != first.body && !preview:
			f.t.Error("sent again, the form gave another page")
		}
	}
	f.expectUnchanged(after, "sent again")
	if f.route.audience > anyone && !f.storesNothing {
		f.stranger.server.answers.Purge()
		form.submit().expect(f.t, http.StatusConflict, "already")
		f.expectUnchanged(after, "sent again after a restart")
	}
	f.needsNoStateIfItHasNone(shown)
}

// needsNoStateIfItHasNone catches a form that starts from stored values, and so overwrites them, but has no state.
func (f formTrial) needsNoStateIfItHasNone(before tab) {
	if f.route.state != nil || f.savesDraft || len(f.typed) == 0 || f.route.audience == anyone {
		return
	}
	after := f.open()
	for name := range before.fields {
		if !strings.HasPrefix(name, "_") && before.fields.Get(name) != after.fields.Get(name) {
			f.t.Errorf("the field %s starts from what the form stores, so its route needs overwrites", name)
		}
	}
}
