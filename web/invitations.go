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
}

type inviteForm struct {
	AsCSV checkbox `form:"csv"`
}

func (s *Server) invite(c echo.Context, form inviteForm) error {
	invitations, err := s.app.Courses.Invite(ctxOf(c), actorOf(c))
	if err != nil || !form.AsCSV {
		return render(s, c, "invitations", invitationsView{invitations, s.origin(c)}, err)
	}
	word := func(id string) string { return localeOf(c).Text(message.New(id)) }
	table := [][]sheet.Cell{sheet.Texts(word("roster.field-number"), word("roster.field-name"), word("roster.field-login"), word("roster.field-email"), word("invite.link"))}
	for _, i := range invitations {
		table = append(table, sheet.Texts(i.User.StudentNumber, i.User.FullName, i.User.Name, i.User.Email, s.origin(c)+"/invitation/"+i.Secret))
	}
	return sheet.WriteCSV(download(c, "invitations.csv", csvType), table)
}

func (s *Server) reinvite(c echo.Context) error {
	invitation, err := s.app.Courses.Reinvite(ctxOf(c), actorOf(c), c.Param("person"))
	if err != nil {
		return err
	}
	return render(s, c, "invitations", invitationsView{[]course.Invitation{invitation}, s.origin(c)}, nil)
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
