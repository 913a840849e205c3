role.student: "Student"
role.assistant: "Teaching assistant"
role.instructor: "Instructor"

language.checking: "Being checked"
language.ready: "Ready"
language.unavailable: "Not available"

feedback.verdict: "The verdict only. “Run on my input” shows no right answer."
feedback.counterexample: "The verdict and a small input that fails."
feedback.diagnosis: "The verdict, a small input that fails, the line, and the likely mistake."

meaning.WA: "Its output was not the right answer."
meaning.TLE: "It did not finish within the time limit."
meaning.MLE: "It needed more memory than the limit."
meaning.OLE: "It printed more than the limit."
meaning.RE: "It crashed, or ended with an exit code other than 0."

work.0: "New submissions"
work.1: "Runs on a user's input"
work.2: "Explanations"
work.3: "Rejudges"
work.4: "Checks of the tests"

done.saved: "Saved."
done.password: "Your password is changed, and your other browsers are signed out."
done.password-and-tokens: "Your password is changed, your other browsers are signed out, and your API tokens are revoked."
done.all-revoked: "All of your API tokens are revoked."
done.revoked: "The token is revoked."
done.retried: "It is back in the queue."
done.added:
  one: "One test was added. The next submission runs on it."
  other: "{{.Count}} tests were added. The next submission runs on them."

change.created: "The problem was created."
change.tests-added:
  one: "Added a test: {{.Names}}"
  other: "Added {{.Count}} tests: {{.Names}}"
change.tests-retired:
  one: "Retired a test: {{.Names}}"
  other: "Retired {{.Count}} tests: {{.Names}}"
change.tests-edited: "Changed tests' names, notes, order, groups or visibility."
change.groups: "Changed the groups."
change.limits: "Set the limits to {{.Seconds}} s and {{.MemoryMiB}} MiB."

log.command: "A command"
log.course: "Named the course “{{.Name}}”, in the zone {{.Zone}}."
log.joining-closed: "Closed joining."
log.joining-renewed: "Made a new join code."
log.added-student: "Added {{.Name}} as a student."
log.added-assistant: "Added {{.Name}} as a teaching assistant."
log.added-instructor: "Added {{.Name}} as an instructor."
log.password-reset: "Reset the password of {{.Name}}."
log.feedback-verdict: "Students now get the verdict only."
log.feedback-counterexample: "Students now get counterexamples."
log.feedback-diagnosis: "Students now get counterexamples and diagnoses."
log.rejudged:
  one: "Applied a rejudge that changed one result. {{.Reason}}"
  other: "Applied a rejudge that changed {{.Count}} results. {{.Reason}}"
