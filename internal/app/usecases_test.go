package app_test

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"slices"
	"testing"

	"judge/internal/app"
	"judge/internal/app/apptest"
	"judge/internal/core/access"
	"judge/internal/core/store"
	"judge/internal/format/bundle"
	"judge/internal/format/icpc"
	"judge/internal/judging/expansion"
	"judge/internal/judging/importer"
	"judge/internal/service/authoring"
	"judge/internal/service/course"
	"judge/internal/service/gradebook"
	"judge/internal/service/rejudge"
	"judge/internal/service/statements"
	"judge/internal/value/problem"
	"judge/internal/value/program"
	"judge/testcases"
)

// useCase is one call with valid arguments, and who may make it.
type useCase struct {
	// name is a field of app.Services and one of its methods. Words after a space tell several calls of it apart.
	name    string
	allowed audience
	about   subject
	// refusalID is that of a message with which the use case may refuse, besides forbidden and not found.
	refusalID string
	// call gives everything that the caller learns.
	call func(request) (any, error)
}

// request is what a call is made on, and by whom.
type request struct {
	app.Services
	t     *testing.T
	ctx   context.Context
	actor access.Actor
}

// withoutActor gives, for each method that takes no Actor, the reason why it needs none.
var withoutActor = map[string]string{
	"Accounts.AcceptInvitation":       "the invitation's secret is the credential",
	"Accounts.Invited":                "the invitation's secret is the credential",
	"Accounts.SessionActor":           "it finds out who the actor is",
	"Accounts.SignIn":                 "the password is the credential",
	"Accounts.TokenActor":             "it finds out who the actor is",
	"Authoring.OpenTest":              "it reads a TestView, which Test gave to staff",
	"Authoring.WriteTests":            "it reads a Suite, which Suite gave to staff",
	"Courses.CheckSetupSecret":        "the setup secret is the credential",
	"Courses.Join":                    "the join code is the credential",
	"Courses.NeedsSetup":              "any visitor may know whether there is an instructor yet",
	"Courses.Setup":                   "the setup secret is the credential",
	"Courses.SetupSecret":             "the server prints it at its start, and there is none once there is an instructor",
	"Packages.Close":                  "it is part of stopping the server",
	"Problems.Samples":                "it reads a View, which Find gave",
	"Problems.Starter":                "it reads a View, which Find gave",
	"Statements.Current":              "it reads a View, which Problems.Find gave",
	"Statements.Dialogues":            "it reads a Statement, which Current or Revision gave",
	"Submissions.CounterexampleInput": "it reads a Counterexample, which Excerpt gave",
	"Submissions.CounterexampleToTry": "it reads a Counterexample, which Excerpt gave",
}

// moreUseCases are the rows that other test files add from their init functions.
var moreUseCases []func(*twoCourses) []useCase

// useCases calls every method that takes an Actor. The ids that it passes are the first course's.
func (c *twoCourses) useCases() []useCase {
	all := slices.Concat(
		c.accountUseCases(), c.courseUseCases(), c.problemUseCases(), c.statementUseCases(),
		c.authoringUseCases(), c.mistakeUseCases(), c.formatUseCases(), c.packageUseCases(), c.auditUseCases(), c.submissionUseCases(),
		c.rejudgeUseCases(), c.gradebookUseCases(), c.overviewUseCases(), c.statusUseCases(),
	)
	for _, more := range moreUseCases {
		all = append(all, more(c)...)
	}
	return all
}

func (c *twoCourses) formatUseCases() []useCase {
	const format = "s: text of 1..50"
	return []useCase{
		{name: "Authoring.ProposeFormat", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			text, err := r.Authoring.ProposeFormat(r.ctx, r.actor, openProblem)
			return labelIf(text != "", ofHidden), err
		}},
		{name: "Authoring.PreviewFormat", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Authoring.PreviewFormat(r.ctx, r.actor, openProblem, "n: 0..9")
		}},
		{name: "Authoring.SaveFormat", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Authoring.SaveFormat(r.ctx, r.actor, openProblem, format, true)
		}},
		{name: "Authoring.PreviewSuite", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			preview, err := r.Authoring.PreviewSuite(r.ctx, r.actor, openProblem, 1)
			// This problem has no means to make one, which only someone who may ask is told.
			if refusalID(err) == "suite.no-means" {
				return ofHidden, nil
			}
			return preview, err
		}},
		{name: "Overviews.Outlook", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			outlook, err := r.Overviews.Outlook(r.ctx, r.actor, openProblem)
			return []any{outlook, labelIf(len(outlook.Gets) > 0, ofHidden)}, err
		}},
	}
}

func (c *twoCourses) accountUseCases() []useCase {
	return []useCase{
		{name: "Accounts.APITokens", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			return r.Accounts.APITokens(r.ctx, r.actor)
		}},
		{name: "Accounts.ChangePassword", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			return nil, r.Accounts.ChangePassword(r.ctx, r.actor, c.password, "another password", "test", true)
		}},
		{name: "Accounts.NewAPIToken", allowed: theStudent, about: firstCourse, call: func(r request) (any, error) {
			return r.Accounts.NewAPIToken(r.ctx, r.actor, c.student.Name, "laptop")
		}},
		{name: "Accounts.Preview", allowed: previewers | staff, about: ownAccount, call: func(r request) (any, error) {
			return nil, r.Accounts.Preview(r.ctx, r.actor, !r.actor.Previewing)
		}},
		{name: "Accounts.ResetPassword", allowed: instructors, about: firstCourse, refusalID: "account.protected", call: func(r request) (any, error) {
			return r.Accounts.ResetPassword(r.ctx, r.actor, c.student.Name, true)
		}},
		{name: "Accounts.RevokeAPIToken", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			return nil, r.Accounts.RevokeAPIToken(r.ctx, r.actor, c.apiToken)
		}},
		{name: "Accounts.RevokeAPITokens", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			return nil, r.Accounts.RevokeAPITokens(r.ctx, r.actor)
		}},
		{name: "Accounts.SetTextEncoding", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			return nil, r.Accounts.SetTextEncoding(r.ctx, r.actor, "GBK")
		}},
		{name: "Accounts.SignOut", allowed: members, about: ownAccount, call: func(r request) (any, error) {
			return nil, r.Accounts.SignOut(r.ctx, r.actor)
		}},
	}
}

func (c *twoCourses) courseUseCases() []useCase {
	roster := []byte("Student number,Name\n1,Newcomer\n")
	return []useCase{
		{name: "Courses.AddUser", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.AddUser(r.ctx, r.actor, "newcomer", store.Instructor)
		}},
		{name: "Courses.Assignment", allowed: staff, about: firstCourse, call: func(r request) (any, error) {
			return r.Courses.Assignment(r.ctx, r.actor, c.assignment)
		}},
		{name: "Courses.DeleteAssignment", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Courses.DeleteAssignment(r.ctx, r.actor, c.assignment)
		}},
		{name: "Courses.Extend", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Courses.Extend(r.ctx, r.actor, c.assignment, c.student.ID, c.Now().AddDate(0, 0, 7))
		}},
		{name: "Courses.ImportRoster preview", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.ImportRoster(r.ctx, r.actor, roster, course.RosterChoices{}, false)
		}},
		{name: "Courses.ImportRoster apply", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.ImportRoster(r.ctx, r.actor, roster, course.RosterChoices{}, true)
		}},
		{name: "Courses.Invite", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.Invite(r.ctx, r.actor, "")
		}},
		{name: "Courses.Log", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.Log(r.ctx, r.actor, 0)
		}},
		{name: "Courses.People", allowed: staff, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.People(r.ctx, r.actor)
		}},
		{name: "Courses.Person", allowed: staff, about: firstCourse, call: func(r request) (any, error) {
			return r.Courses.Person(r.ctx, r.actor, c.student.ID)
		}},
		{name: "Courses.Reinvite", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Courses.Reinvite(r.ctx, r.actor, c.student.ID)
		}},
		{name: "Courses.SaveAssignment new", allowed: instructors, about: firstProblem, call: func(r request) (any, error) {
			return r.Courses.SaveAssignment(r.ctx, r.actor, c.homework("New", openProblem))
		}},
		{name: "Courses.SaveAssignment existing", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			changed := c.homework("Changed", openProblem)
			changed.ID = c.assignment
			return r.Courses.SaveAssignment(r.ctx, r.actor, changed)
		}},
		{name: "Courses.SaveDetails", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return nil, r.Courses.SaveDetails(r.ctx, r.actor, course.Details{Name: "Renamed", TimeZone: "Asia/Seoul"})
		}},
		{name: "Courses.SavePerson new", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.SavePerson(r.ctx, r.actor, newStudent("newcomer"))
		}},
		{name: "Courses.SavePerson existing", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			promoted := c.student.User
			promoted.Role = store.Instructor
			return r.Courses.SavePerson(r.ctx, r.actor, promoted)
		}},
		{name: "Courses.Sections", allowed: staff, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.Sections(r.ctx, r.actor)
		}},
		{name: "Courses.SetJoining", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return nil, r.Courses.SetJoining(r.ctx, r.actor, true)
		}},
		{name: "Courses.Summary", allowed: everyone, about: ownCourse, call: func(r request) (any, error) {
			return r.Courses.Summary(r.ctx, r.actor)
		}},
	}
}

func (c *twoCourses) problemUseCases() []useCase {
	return []useCase{
		{name: "Problems.Find", allowed: members, about: firstProblem, call: func(r request) (any, error) {
			return r.Problems.Find(r.ctx, r.actor, openProblem)
		}},
		{name: "Problems.Find draft", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return r.Problems.Find(r.ctx, r.actor, draftProblem)
		}},
		{name: "Problems.List", allowed: members, about: ownCourse, call: func(r request) (any, error) {
			return r.Problems.List(r.ctx, r.actor)
		}},
	}
}

func (c *twoCourses) statementUseCases() []useCase {
	return []useCase{
		{name: "Statements.Changes", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return r.Statements.Changes(r.ctx, r.actor, openProblem, 0)
		}},
		{name: "Statements.Edit", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Statements.Edit(r.ctx, r.actor, openProblem, statements.Edit{Title: "Changed", Text: markdown("Changed.")})
		}},
		{name: "Statements.File", allowed: members, about: firstProblem, call: func(r request) (any, error) {
			return contentOf(r.Statements.File(r.ctx, r.actor, openProblem, pictureName))
		}},
		{name: "Statements.File draft", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return contentOf(r.Statements.File(r.ctx, r.actor, draftProblem, pictureName))
		}},
		{name: "Statements.PendingFiles", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Statements.PendingFiles(r.actor, "", []bundle.Upload{bundle.TextUpload("new.png", "picture")})
		}},
		{name: "Statements.Restore", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Statements.Restore(r.ctx, r.actor, openProblem, 1)
		}},
		{name: "Statements.Revision", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return both(r.Statements.Revision(r.ctx, r.actor, openProblem, 1))
		}},
		{name: "Statements.UnpublishedFile earlier", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return contentOf(r.Statements.UnpublishedFile(r.ctx, r.actor, openProblem, "1", pictureName))
		}},
		{name: "Statements.UnpublishedFile pending", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return contentOf(r.Statements.UnpublishedFile(r.ctx, r.actor, openProblem, "", pictureName))
		}},
	}
}

func (c *twoCourses) authoringUseCases() []useCase {
	return []useCase{
		{name: "Authoring.AddTest", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Authoring.AddTest(r.ctx, r.actor, openProblem, authoring.NewTest{}, bundle.TextUpload("", "5\n"), new(bundle.TextUpload("", "5\n")))
		}},
		{name: "Authoring.CreateProblem", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			return r.Authoring.CreateProblem(r.ctx, r.actor, authoring.NewProblem{Name: "New"})
		}},
		{name: "Authoring.DeleteProblem", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Authoring.DeleteProblem(r.ctx, r.actor, draftProblem)
		}},
		{name: "Authoring.EarlierVersion", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			earlier, err := r.Authoring.EarlierVersion(r.ctx, r.actor, openProblem, 1)
			return labelIf(earlier.GradesOtherwise, ofHidden), err
		}},
		{name: "Authoring.EditTests", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Authoring.EditTests(r.ctx, r.actor, openProblem, 0, []authoring.TestEdit{{Number: 1, Retire: true}, {Number: 2, Name: "shown", Sample: true}})
		}},
		{name: "Authoring.History", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return r.Authoring.History(r.ctx, r.actor, openProblem)
		}},
		{name: "Authoring.PreviewAgain", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Authoring.PreviewAgain(r.ctx, r.actor, openProblem, []authoring.NewTest{c.previewed})
		}},
		{name: "Authoring.PreviewGenerated", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			family := testcases.Families()[0]
			return r.Authoring.PreviewGenerated(r.ctx, r.actor, expansion.ID, family.Name, 1, family.MinSize)
		}},
		{name: "Authoring.PreviewTyped", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Authoring.PreviewTyped(r.ctx, r.actor, openProblem, "5", "5")
		}},
		{name: "Authoring.PreviewUploads", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Authoring.PreviewUploads(r.ctx, r.actor, expansion.ID, []bundle.Upload{bundle.TextUpload("a.in", smallBoard)})
		}},
		{name: "Authoring.ProgramSource", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return both(r.Authoring.ProgramSource(r.ctx, r.actor, openProblem, examplePath))
		}},
		{name: "Authoring.Programs", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Authoring.Programs(r.ctx, r.actor, openProblem)
		}},
		{name: "Authoring.Publish", allowed: instructors, about: firstProblem, call: func(r request) (any, error) {
			return nil, r.Authoring.Publish(r.ctx, r.actor, draftProblem)
		}},
		{name: "Authoring.RemoveProgram", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Authoring.RemoveProgram(r.ctx, r.actor, openProblem, examplePath)
		}},
		{name: "Authoring.RestoreVersion", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Authoring.RestoreVersion(r.ctx, r.actor, openProblem, 1)
		}},
		{name: "Authoring.SaveProgram", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Authoring.SaveProgram(r.ctx, r.actor, openProblem, authoring.NewProgram{Role: problem.WrongFolder, Source: programInC("")})
		}},
		{name: "Authoring.SaveSettings", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Authoring.SaveSettings(r.ctx, r.actor, openProblem, 0, settingsWith(3000, true))
		}},
		{name: "Authoring.SaveTests", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Authoring.SaveTests(r.ctx, r.actor, openProblem, []authoring.NewTest{c.previewed})
		}},
		{name: "Authoring.SetComparison", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Authoring.SetComparison(r.ctx, r.actor, openProblem, []string{"case_sensitive"})
		}},
		{name: "Authoring.Suite", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return r.Authoring.Suite(r.ctx, r.actor, openProblem)
		}},
		{name: "Authoring.Test", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return r.Authoring.Test(r.ctx, r.actor, openProblem, 0, 2)
		}},
	}
}

func (c *twoCourses) packageUseCases() []useCase {
	return []useCase{
		{name: "Packages.Export", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			archive, err := r.Packages.Export(r.ctx, r.actor, openProblem, icpc.Newest)
			if err != nil {
				return archive, err
			}
			return unzipped(archive.Write)
		}},
		{name: "Packages.Import", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			_, tree := smallPackage()
			return r.Packages.Import(r.ctx, r.actor, tree, authoring.NewProblem{}, func(importer.Step) {})
		}},
		{name: "Packages.ImportProgress", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			// An import is kept in memory, so the copy has none. This one is no package, and so stores nothing.
			id, err := r.runImport(c.instructor.Actor, []bundle.Upload{bundle.TextUpload(ofStaff+"/problem.yaml", "[")})
			check(r.t, err)
			return r.Packages.ImportProgress(r.actor, id, true)
		}},
		{name: "Packages.StartImport", allowed: instructors, about: ownCourse, call: func(r request) (any, error) {
			files, _ := smallPackage()
			return r.runImport(r.actor, files)
		}},
	}
}

func (c *twoCourses) auditUseCases() []useCase {
	return []useCase{
		{name: "Audits.AddFailingInput", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Audits.AddFailingInput(r.ctx, r.actor, expansion.ID, c.failingInput, "")
		}},
		{name: "Audits.Challenge", allowed: instructors, about: firstProblem, call: func(r request) (any, error) {
			return nil, r.Audits.Challenge(r.ctx, r.actor, expansion.ID)
		}},
		{name: "Audits.Latest", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return r.Audits.Latest(r.ctx, r.actor, expansion.ID)
		}},
		{name: "Audits.LimitsUntried", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			untried, err := r.Audits.LimitsUntried(r.ctx, r.actor, draftProblem)
			return labelIf(untried, ofHidden), err
		}},
		{name: "Audits.Verify", allowed: instructors, about: firstProblem, call: func(r request) (any, error) {
			return nil, r.Audits.Verify(r.ctx, r.actor, openProblem)
		}},
	}
}

func (c *twoCourses) submissionUseCases() []useCase {
	return []useCase{
		{name: "Submissions.CountHidden", allowed: members, about: ownCourse, call: func(r request) (any, error) {
			count, err := r.Submissions.CountHidden(r.ctx, r.actor)
			return labelIf(count > 0, ofStudent), err
		}},
		{name: "Submissions.CustomRun", allowed: theStudent, about: firstCourse, call: func(r request) (any, error) {
			return r.Submissions.CustomRun(r.ctx, r.actor, c.customRun)
		}},
		{name: "Submissions.Drafts", allowed: members, about: firstProblem, call: func(r request) (any, error) {
			return r.Submissions.Drafts(r.ctx, r.actor, openProblem)
		}},
		{name: "Submissions.SaveDraft", allowed: members, about: firstProblem, call: func(r request) (any, error) {
			return r.Submissions.SaveDraft(r.ctx, r.actor, openProblem, store.Draft{Source: program.SingleFile("", "c", []byte("x"))})
		}},
		{name: "Submissions.RunSamples", allowed: members, about: firstProblem, call: func(r request) (any, error) {
			return r.Submissions.RunSamples(r.ctx, r.actor, expansion.ID, sourceWith("x"))
		}},
		{name: "Submissions.Excerpt", allowed: theStudent | staff, about: firstCourse, call: func(r request) (any, error) {
			return r.Submissions.Excerpt(r.ctx, r.actor, c.submission, 0)
		}},
		{name: "Submissions.Find", allowed: theStudent | staff, about: firstCourse, call: func(r request) (any, error) {
			return r.Submissions.Find(r.ctx, r.actor, c.submission, 0)
		}},
		{name: "Submissions.List", allowed: members, about: ownCourse, call: func(r request) (any, error) {
			return both(r.Submissions.List(r.ctx, r.actor, store.SubmissionFilter{}))
		}},
		{name: "Submissions.List by user", allowed: members, about: ownCourse, call: func(r request) (any, error) {
			return both(r.Submissions.List(r.ctx, r.actor, store.SubmissionFilter{UserID: c.student.ID, UserName: c.student.Name}))
		}},
		{name: "Submissions.List by verdict", allowed: members, about: ownCourse, call: func(r request) (any, error) {
			return both(r.Submissions.List(r.ctx, r.actor, store.SubmissionFilter{ProblemID: openProblem, Verdict: problem.WrongAnswer}))
		}},
		{name: "Submissions.Source", allowed: theStudent | staff, about: firstCourse, call: func(r request) (any, error) {
			return r.Submissions.Source(r.ctx, r.actor, c.submission)
		}},
		{name: "Submissions.StartCustomRun", allowed: members, about: firstProblem, call: func(r request) (any, error) {
			return r.Submissions.StartCustomRun(r.ctx, r.actor, expansion.ID, sourceWith("x"), []byte(smallBoard))
		}},
		{name: "Submissions.Submit", allowed: members, about: firstProblem, call: func(r request) (any, error) {
			return r.Submissions.Submit(r.ctx, r.actor, openProblem, "", sourceWith("x"))
		}},
		{name: "Submissions.Submit draft", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return r.Submissions.Submit(r.ctx, r.actor, draftProblem, "", sourceWith("x"))
		}},
	}
}

func (c *twoCourses) rejudgeUseCases() []useCase {
	return []useCase{
		{name: "Rejudges.Decide apply", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Rejudges.Decide(r.ctx, r.actor, c.rejudge, true)
		}},
		{name: "Rejudges.Decide discard", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Rejudges.Decide(r.ctx, r.actor, c.rejudge, false)
		}},
		{name: "Rejudges.Find", allowed: staff, about: firstCourse, call: func(r request) (any, error) {
			return r.Rejudges.Find(r.ctx, r.actor, c.rejudge)
		}},
		{name: "Rejudges.Start", allowed: instructors, about: firstProblem, call: func(r request) (any, error) {
			return r.Rejudges.Start(r.ctx, r.actor, rejudge.Request{ProblemID: openProblem})
		}},
		{name: "Rejudges.Undecided", allowed: staff, about: ownCourse, call: func(r request) (any, error) {
			return r.Rejudges.Undecided(r.ctx, r.actor, openProblem)
		}},
	}
}

func (c *twoCourses) gradebookUseCases() []useCase {
	return []useCase{
		{name: "Gradebook.Cell", allowed: theStudent | staff, about: firstCourse, call: func(r request) (any, error) {
			return both(r.Gradebook.Cell(r.ctx, r.actor, c.studentsMark()))
		}},
		{name: "Gradebook.Marks", allowed: theStudent | staff, about: firstCourse, call: func(r request) (any, error) {
			return r.Gradebook.Marks(r.ctx, r.actor, c.student.ID)
		}},
		{name: "Gradebook.Marks own", allowed: members, about: ownCourse, call: func(r request) (any, error) {
			return r.Gradebook.Marks(r.ctx, r.actor, r.actor.ID)
		}},
		{name: "Gradebook.SetOverride", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Gradebook.SetOverride(r.ctx, r.actor, c.studentsMark(), new(7.0), "Regraded", false)
		}},
		{name: "Gradebook.WriteSources", allowed: staff, about: ownCourse, call: func(r request) (any, error) {
			book := apptest.Must(r.Gradebook.Stream(r.ctx, c.instructor.Actor, gradebook.Everything))
			return unzipped(func(to io.Writer) error { return r.Gradebook.WriteSources(r.ctx, r.actor, book, true, to) })
		}},
	}
}

func (c *twoCourses) mistakeUseCases() []useCase {
	wording := authoring.Wording{Name: "A mistake", Hint: "A hint."}
	return []useCase{
		{name: "Authoring.NameGroup", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Authoring.NameGroup(r.ctx, r.actor, openProblem, c.submission, wording)
		}},
		{name: "Authoring.NameMistake", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Authoring.NameMistake(r.ctx, r.actor, expansion.ID, wrongPath, wording)
		}},
		{name: "Authoring.RemoveMistake", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Authoring.RemoveMistake(r.ctx, r.actor, expansion.ID, wrongPath, true)
		}},
		{name: "Authoring.WrongSolution", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Authoring.WrongSolution(r.ctx, r.actor, expansion.ID, wrongPath)
		}},
		{name: "Authoring.WrongSolutions", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return r.Authoring.WrongSolutions(r.ctx, r.actor, openProblem)
		}},
	}
}

func (c *twoCourses) overviewUseCases() []useCase {
	return []useCase{
		{name: "Overviews.Of", allowed: staff, about: firstProblem, call: func(r request) (any, error) {
			return r.Overviews.Of(r.ctx, r.actor, openProblem)
		}},
	}
}

func (c *twoCourses) statusUseCases() []useCase {
	return []useCase{
		{name: "Status.Health", allowed: staff, about: ownCourse, call: func(r request) (any, error) {
			return r.Status.Health(r.ctx, r.actor)
		}},
		{name: "Status.JudgeErrors", allowed: everyone, about: ownCourse, call: func(r request) (any, error) {
			count, err := r.Status.JudgeErrors(r.ctx, r.actor)
			return labelIf(count > 0, ofStaff), err
		}},
		{name: "Status.Retry", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, r.Status.Retry(r.ctx, r.actor, c.failedJob)
		}},
	}
}

func both[A, B any](a A, b B, err error) (any, error) { return []any{a, b}, err }

func contentOf(file *os.File, err error) (any, error) {
	if file == nil {
		return nil, err
	}
	defer file.Close()
	return apptest.Must(io.ReadAll(file)), err
}

// unzipped gives the files of the zip that write makes, by name.
func unzipped(write func(io.Writer) error) (any, error) {
	var written bytes.Buffer
	if err := write(&written); err != nil {
		return written.Bytes(), err
	}
	archive, files := apptest.Must(zip.NewReader(bytes.NewReader(written.Bytes()), int64(written.Len()))), map[string][]byte{}
	for _, file := range archive.File {
		files[file.Name] = apptest.Must(fs.ReadFile(archive, file.Name))
	}
	return files, nil
}

// labelIf stands in for a number or a flag, which can hold no label itself.
func labelIf(tells bool, label string) string {
	if tells {
		return label
	}
	return ""
}

// runImport waits for the import to end, so that what it stores counts as the call's doing.
func (r request) runImport(actor access.Actor, files []bundle.Upload) (string, error) {
	id, err := r.Packages.StartImport(r.ctx, actor, files, authoring.NewProblem{})
	if err == nil {
		apptest.Eventually(r.t, "the import ends", func() bool {
			view, err := r.Packages.ImportProgress(actor, id, false)
			return err != nil || view.Ended
		})
	}
	return id, err
}
