package web

import (
	"github.com/labstack/echo/v4"

	"judge/internal/base/message"
	"judge/internal/format/sheet"
	"judge/internal/service/course"
)

type invitationsView struct {
	Invitations []course.Invitation
	Origin      string
	sectionFilter
}

// Local means that the links work only on the judge's own machine.
func (v invitationsView) Local() bool { return isLocal(v.Origin) }

// table is for a mail merge. Its last columns are there only if the course has sections, and if the links are Local.
func (v invitationsView) table(locale message.Locale) [][]sheet.Cell {
	word := func(id string) string { return locale.Text(message.New(id)) }
	row := func(section, warning string, texts ...string) []sheet.Cell {
		if len(v.Sections) > 0 {
			texts = append(texts, section)
		}
		if v.Local() {
			texts = append(texts, warning)
		}
		return sheet.Texts(texts...)
	}
	table := [][]sheet.Cell{row(word("section.label"), word("invite.warning"),
		word("roster.field-number"), word("roster.field-name"), word("roster.field-login"), word("roster.field-email"), word("invite.link"))}
	for _, i := range v.Invitations {
		table = append(table, row(v.NameOf(i.User.SectionID), word("joining.local"),
			i.User.StudentNumber, i.User.FullName, i.User.Name, i.User.Email, v.Origin+"/invitation/"+i.Secret))
	}
	return table
}

type inviteForm struct {
	AsCSV checkbox `form:"csv"`
}

func (s *Server) invite(c echo.Context, form inviteForm) (err error) {
	v := invitationsView{Origin: s.origin(c)}
	if v.sectionFilter, err = s.sectionFilterOf(c); err == nil {
		v.Invitations, err = s.app.Courses.Invite(ctxOf(c), actorOf(c), v.Chosen)
	}
	if err != nil || !form.AsCSV {
		return render(s, c, "invitations", v, err)
	}
	return sheet.WriteCSV(download(c, "invitations.csv", csvType), v.table(localeOf(c)))
}

func (s *Server) reinvite(c echo.Context) error {
	invitation, err := s.app.Courses.Reinvite(ctxOf(c), actorOf(c), c.Param("person"))
	if err != nil {
		return err
	}
	return render(s, c, "invitations", invitationsView{Invitations: []course.Invitation{invitation}, Origin: s.origin(c)}, nil)
}

func (s *Server) invitationPage(c echo.Context) error {
	user, err := s.app.Accounts.Invited(ctxOf(c), c.Param("secret"))
	return render(s, c, "invitation", user, err)
}

type acceptanceForm struct {
	Password string `form:"password"`
}

func (s *Server) acceptInvitation(c echo.Context, form acceptanceForm) error {
	session, err := s.app.Accounts.AcceptInvitation(ctxOf(c), c.Param("secret"), form.Password)
	return s.beginSession(c, session, err)
}
