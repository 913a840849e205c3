package web

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"judge/internal/app/apptest"
	"judge/internal/base/textfile"
	"judge/internal/core/store"
)

// The bytes B0 A1 are a different text in each of these encodings.
const (
	ambiguous = "\xB0\xA1"
	inKorean  = "가"
	inChinese = "啊"
	inWestern = "°¡"
)

const ambiguousSource = "// <" + ambiguous + ">\nint main(void) {}\n"

func (r *room) chooseEncoding(name string) {
	r.t.Helper()
	r.form("/account", "/account/encoding").with("encoding", name).submit().expect(r.t, http.StatusSeeOther)
}

// inKoreanLanguage is the same user with a browser that asks for Korean.
func (v visitor) inKoreanLanguage(method, path, form string) reply {
	request := httptest.NewRequest(method, path, strings.NewReader(csrfField+"=token&"+form))
	request.Header.Set("Accept-Language", "ko-KR")
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.AddCookie(&http.Cookie{Name: csrfField, Value: "token"})
	request.AddCookie(&http.Cookie{Name: sessionCookie, Value: v.who.Session})
	return v.do(request)
}

// uploadAmbiguous submits ambiguousSource on the problem's page, and gives the submission's address.
func (r *room) uploadAmbiguous() string {
	r.t.Helper()
	return r.form(builtIn, builtIn+"/submit").with("file@main.c", ambiguousSource).submit().expect(r.t, http.StatusSeeOther).header.Get("Location")
}

// sendAmbiguous is uploadAmbiguous for the API.
func (r *room) sendAmbiguous(fields ...string) string {
	r.t.Helper()
	var accepted apiAccepted
	sent := r.teacher.post("/api/v1/submissions", append(fields, "problem", "expansion", "file@main.c", ambiguousSource)...)
	r.must(json.Unmarshal([]byte(sent.expect(r.t, http.StatusAccepted).body), &accepted))
	return "/submissions/" + accepted.ID
}

func (r *room) expectShownAs(page, text string) {
	r.t.Helper()
	r.teacher.get(page).expect(r.t, http.StatusOK, "&lt;"+text+"&gt;")
}

func TestTheEncodingStartsFromTheUsersLanguage(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.form("/account", "/account/encoding").expectField(t, "encoding", "Windows-1252")
	r.teacher.formIn(t, r.teacher.inKoreanLanguage(http.MethodGet, "/account", ""), "/account/encoding").expectField(t, "encoding", "CP949")
}

func TestAChosenEncodingOutranksTheLanguage(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.chooseEncoding("GBK")
	r.teacher.formIn(t, r.teacher.inKoreanLanguage(http.MethodGet, "/account", ""), "/account/encoding").expectField(t, "encoding", "GBK")
}

func TestASourceKeepsTheEncodingThatItWasSentWith(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	first := r.uploadAmbiguous()
	r.chooseEncoding("GBK")
	second := r.uploadAmbiguous()
	r.chooseEncoding("CP949")
	r.expectShownAs(first, inWestern)
	r.expectShownAs(second, inChinese)
	if got := r.teacher.get(second + "/source").body; got != ambiguousSource {
		t.Errorf("the download is %q, and not the bytes that were sent", got)
	}
}

func TestTheAPIReadsASourceInTheNamedEncodingOrElseTheAccounts(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.chooseEncoding("GBK")
	r.expectShownAs(r.sendAmbiguous(), inChinese)
	r.expectShownAs(r.sendAmbiguous("encoding", "euc-kr"), inKorean)
}

func TestATokenMadeInKoreanReadsFilesAsKorean(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.teacher.inKoreanLanguage(http.MethodPost, "/account/tokens", "label=laptop").expect(t, http.StatusOK)
	r.expectShownAs(r.sendAmbiguous(), inKorean)
}

func TestAnUnknownEncodingIsRefusedByName(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	for _, path := range []string{"/account/encoding", "/api/v1/submissions", "/api/v1/problems/expansion/tests"} {
		t.Run(path, func(t *testing.T) {
			r.teacher.post(path, "encoding", "Klingon").expect(t, http.StatusUnprocessableEntity, "“Klingon”", "Shift_JIS")
		})
	}
}

func TestTheReportSaysWhichEncodingWasUsed(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.Work()
	r.chooseEncoding("GBK")
	page := r.uploadAmbiguous()
	r.Settled(r.teacher.who, strings.TrimPrefix(page, "/submissions/"))
	r.teacher.get(page).expect(t, http.StatusOK, "was read as GBK")
}

func TestUploadedTestsAreReadInTheAccountsEncoding(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.chooseEncoding("GBK")
	r.teacher.post(own+"/add", "files@x.in", "4\n", "files@x.ans", ambiguous+"\n").expect(t, http.StatusOK, inChinese, "was read as GBK")
}

// polishRoster is in Windows-1250, in which the bytes A3, F1 and 9F are Ł, ń and ź.
const polishRoster = "Student number,Name\n2024001,\xA3ukasz Zieli\xF1ski\n2024002,Anna Wo\x9Fniak\n"

func (r *room) previewRoster(content string) reply {
	return r.teacher.open(r.t, "/roster").with("file@class.csv", content).submit()
}

func TestARostersPreviewOffersAnotherEncoding(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	first := r.previewRoster(polishRoster).expect(t, http.StatusOK, "was read as Windows-1252", "£ukasz")
	second := r.teacher.formIn(t, first, "/roster").with("encoding", "Windows-1250").submit().expect(t, http.StatusOK, "was read as Windows-1250")
	r.teacher.formIn(t, second, "/roster").with("apply", "1").submit().expect(t, http.StatusSeeOther)
	r.teacher.get("/people").expect(t, http.StatusOK, "Łukasz Zieliński", "Anna Woźniak")
}

func TestARosterIsNotImportedInAnEncodingThatWasNotPreviewed(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.teacher.formIn(t, r.previewRoster(polishRoster), "/roster").with("encoding", "Windows-1250", "apply", "1").submit().
		expect(t, http.StatusUnprocessableEntity, "Łukasz")
	r.teacher.get("/people").lacks(t, "ukasz")
}

func TestARostersHeadingsAreRecognisedOnceItIsReadRightly(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	// 이름,학번 and 가가,2024001 in CP949.
	garbled := r.previewRoster("\xC0\xCC\xB8\xA7,\xC7\xD0\xB9\xF8\n" + ambiguous + ambiguous + ",2024001\n")
	reread := r.teacher.formIn(t, r.teacher.formIn(t, garbled, "/roster").with("encoding", "CP949").submit(), "/roster")
	reread.expectField(t, "column-name", "0")
	reread.expectField(t, "column-number", "1")
}

func TestARosterInUnicodeOffersNoEncoding(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher()
	r.previewRoster("Student number,Name\n2024001,Łukasz\n").expect(t, http.StatusOK, "Łukasz").lacks(t, `name="encoding"`)
}

// A released `judge submit` names no encoding, and its server used to guess.
func TestWhoeverSentKoreanSourcesBeforeAnUpgradeStillCan(t *testing.T) {
	t.Parallel()
	eachUpgraded(t, func(t *testing.T, u upgraded) {
		teacher := apptest.Must(u.judge.Accounts.TokenActor(t.Context(), u.Accounts["teacher"].Token))
		submissions, _, err := u.judge.Submissions.List(t.Context(), teacher, store.SubmissionFilter{ProblemID: "degrees"})
		if err != nil {
			t.Fatal(err)
		}
		senders := 0
		for _, s := range submissions {
			if apptest.Must(u.judge.Submissions.Source(t.Context(), teacher, s.ID)).Encoding != textfile.CP949 {
				continue
			}
			senders++
			if got := apptest.Must(u.judge.Courses.Person(t.Context(), teacher, s.UserID)).TextEncoding; got != textfile.CP949 {
				t.Errorf("%s has the setting %q", s.UserName, got)
			}
		}
		if senders == 0 {
			t.Error("no old source is read as CP949")
		}
	})
}

func TestBytesThatDoNotFitTheEncodingAreCalledOut(t *testing.T) {
	t.Parallel()
	r := newRoom(t).withTeacher().ownProblem()
	r.chooseEncoding("CP949")
	const notKorean = "\xA3 \xFF"
	t.Run("in a test", func(t *testing.T) {
		r.teacher.post(own+"/add", "files@x.in", "4\n", "files@x.ans", notKorean+"\n").expect(t, http.StatusOK, "bytes mean nothing")
	})
	t.Run("in a roster", func(t *testing.T) {
		r.previewRoster("Student number,Name\n2024001,"+notKorean+"\n").expect(t, http.StatusOK, "bytes mean nothing")
	})
}
