package app_test

import (
	"judge/internal/base/message"
	"judge/internal/judging/runner/runnertest"
	"judge/internal/service/authoring"
	"judge/internal/value/program"
)

func init() { moreUseCases = append(moreUseCases, (*twoCourses).labUseCases) }

// labUseCases prepare as the caller, so that only someone who is allowed changes anything.
func (c *twoCourses) labUseCases() []useCase {
	addStarter := func(r request) error {
		return r.Authoring.AddLabFiles(r.ctx, r.actor, openProblem, authoring.StarterFiles, program.SingleFile("a.c", "", []byte("// Start here.")))
	}
	setUnitTests := func(r request) ([]message.Message, error) {
		const tests = "import unittest, one\nclass One(unittest.TestCase):\n    def test(self): self.assertEqual(one.n, 1)\n"
		runnertest.Shared(r.t, "python")
		return r.Authoring.SetUnitTests(r.ctx, r.actor, openProblem, authoring.NewUnitTests{Framework: "unittest",
			Tests: program.SingleFile("test_one.py", "", []byte(tests)), Reference: program.SingleFile("one.py", "", []byte("n = 1"))})
	}
	return []useCase{
		{name: "Authoring.SetUnitTests", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return setUnitTests(r)
		}},
		{name: "Authoring.EditCases", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			_, _ = setUnitTests(r)
			return nil, r.Authoring.EditCases(r.ctx, r.actor, openProblem, 0, []authoring.UnitCase{{Points: 2}})
		}},
		{name: "Authoring.Lab", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return r.Authoring.Lab(r.ctx, r.actor, openProblem)
		}},
		{name: "Authoring.AddLabFiles", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			return nil, addStarter(r)
		}},
		{name: "Authoring.RemoveLabFiles", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			_ = addStarter(r)
			return nil, r.Authoring.RemoveLabFiles(r.ctx, r.actor, openProblem, authoring.StarterFiles, "c", "a.c")
		}},
		{name: "Authoring.SetSignature", allowed: instructors, about: firstCourse, call: func(r request) (any, error) {
			_ = r.Authoring.RemoveProgram(r.ctx, r.actor, draftProblem, "reference/example.c")
			_ = r.Authoring.EditTests(r.ctx, r.actor, draftProblem, 0, []authoring.TestEdit{{Number: 1, Retire: true}, {Number: 2, Retire: true}})
			return nil, r.Authoring.SetSignature(r.ctx, r.actor, draftProblem, "twice(n: int) -> int")
		}},
	}
}
