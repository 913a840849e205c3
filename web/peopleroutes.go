package web

func (s *Server) peopleRoutes() []route {
	return []route{
		get("/people", staff, s.peoplePage),
		get("/invitation/:secret", anyone, s.invitationPage),
		post("/invitation/:secret", anyone, bind(s.acceptInvitation), s.invitationPage),
		post("/invitations", instructor, bind(s.invite), s.peoplePage),
		get("/roster", instructor, bind(s.rosterPage)),
		post("/roster", instructor, bind(s.importRoster), bind(s.rosterPage)).overwrites(stateIn(rosterView.State)).upTo(tableBodyLimit),
		get("/people/new", instructor, s.personPage),
		post("/people/new", instructor, bind(s.addPerson), s.personPage),
		get("/people/:person", instructor, s.personPage),
		post("/people/:person", instructor, bind(s.savePerson), s.personPage).overwrites(stateIn(personView.State)),
		post("/people/:person/reset", instructor, s.reinvite, s.personPage),
		post("/people/:person/disconnect", instructor, bind(s.disconnect), s.personPage).overwrites(stateIn(personView.RemovalState)),
		get("/people/sections", instructor, s.sectionsPage),
		post("/people/sections", instructor, bind(s.saveSection), s.sectionsPage),
		get("/people/sections/:section", instructor, s.sectionPage),
		post("/people/sections/:section", instructor, bind(s.saveSection), s.sectionPage).overwrites(stateIn(sectionRow.State)),
		post("/people/sections/:section/delete", instructor, s.deleteSection, s.sectionPage).overwrites(stateIn(sectionRow.DeletionState)),
	}
}
