package web

import "judge/internal/service/lti"

const (
	canvasConfigurationPath = "/lti/canvas.json"
	registrationPath        = "/lti/register/"
	launchSetupPath         = "/lti/setup"
)

func (s *Server) ltiRoutes() []route {
	return []route{
		get(lti.KeysPath, asset, s.serveKeys),
		get(canvasConfigurationPath, asset, s.serveCanvasConfiguration),
		get(registrationPath+":secret", asset, s.framed(bind(s.registerDynamically))),
		get(lti.LoginPath, asset, s.framed(bind(s.beginLaunch))),
		post(lti.LoginPath, asset, s.framed(bind(s.beginLaunch)), nil),
		get(lti.LaunchPath, asset, s.framed(bind(s.launch))),
		post(lti.LaunchPath, asset, s.framed(bind(s.launch)), nil),
		post("/lti/open", asset, s.framed(s.withVisit(s.openVisit)), nil),
		post("/lti/choose", asset, s.framed(s.withVisit(s.chooseLink)), nil),
		get(launchSetupPath, anyone, s.launchSetupPage),
		post(launchSetupPath, anyone, bind(s.setUpLaunch), s.launchSetupPage),

		get("/course/lms", staff, s.lmsPage),
		post("/course/lms/sync", instructor, s.syncWithLMS, s.lmsPage),
		post("/course/lms/send", instructor, bind(s.sendGradesNow), s.lmsPage),
		post("/course/lms/columns", instructor, bind(s.addColumn), s.lmsPage),
		post("/course/lms/disconnect", instructor, s.disconnectFromLMS, s.lmsPage).overwrites(stateIn(lmsView.State)),

		get("/platforms", instructor, s.platformsPage),
		post("/platforms/invite", instructor, bind(s.invitePlatform), s.platformsPage),
		post("/platforms/keys", instructor, bind(s.rotateKeys), s.platformsPage),
		get("/platforms/new", instructor, s.platformPage),
		post("/platforms/new", instructor, bind(s.savePlatform), s.platformPage),
		get("/platforms/:platform", instructor, s.platformPage),
		post("/platforms/:platform", instructor, bind(s.savePlatform), s.platformPage).overwrites(stateIn(platformView.State)),
		post("/platforms/:platform/delete", instructor, s.deletePlatform, s.platformPage).overwrites(stateIn(platformView.DeletionState)),
	}
}
