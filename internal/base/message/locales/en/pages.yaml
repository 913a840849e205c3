nav.skip: "Skip to content"
nav.previewing: "You are seeing what students see. Your submissions stay out of the statistics."
nav.end-preview: "End the preview"
nav.main: "Main"
nav.problems: "Problems"
nav.submissions: "Submissions"
nav.people: "People"
nav.status: "Status"
nav.preview: "Preview as a student"
nav.log: "Log of changes"
nav.sign-out: "Sign out"

board.picture: "The board. Each number is a castle of that player; a crossed square is a wall."

replay.label: "Replay. The left and right arrow keys step through the turns."
replay.back: "Back"
replay.next: "Next"
replay.pause: "Pause"
replay.play: "Play"
replay.turn: "Turn"
replay.key: "A ring marks a starting castle. Outlined cells were taken in this turn; the small number is their distance."

example.endings: "How the game ends"
example.right: "By the rules"
example.mistaken: "With this mistake"
example.differs: "A dashed outline marks a cell that differs."
example.turns: "Turn by turn, by the rules"

paint.open: "Paint the board"
paint.unreadable: "The text is not a board of at most 30 × 30. Painting starts a new one and replaces it."
paint.rows: "Rows"
paint.cols: "Columns"
paint.brush: "Brush"
paint.empty: "Empty"
paint.wall: "Wall"
paint.cell: "Row %r, column %c"
paint.keys: "Click or drag to paint. With the keyboard, move with the arrow keys and type a digit, # or a full stop."

verdict.waiting: "Waiting"

stale.why: "The problem's tests or limits have changed since this verdict."
stale.tag: "older version"

excerpt.nothing: "Nothing"
excerpt.cut: "Only the start is shown."

copy.done: "Copied"
copy.do: "Copy"

pane.input: "Input"
pane.expected: "Expected output"
pane.got: "The program's output"
pane.stderr: "Standard error"
pane.compiler: "Compiler messages"

tab.all: "This problem"
tab.statement: "Statement"
tab.try: "Run on my input"
tab.class: "Class"
tab.tests: "Tests"
tab.strength: "Test audit"
tab.settings: "Settings"

editor.file: "Source file"
editor.language: "Language"
editor.by-name: "From the file's name"
editor.paste: "Or paste the source"

field.full-name: "Your name"
field.user-name: "Sign-in name"
field.new-password: "Choose a password"
field.password-hint: "At least 8 characters."

joining.link: "Students join with this link, or with the code"
joining.local: "This address works only on this computer. To open the judge to a class, start it with --addr :8080 (with the package, JUDGE_ADDR=:8080 in /etc/default/judge) and open this page by the computer's network address."
joining.closed: "Joining is closed. Nobody can create an account with a code."

why.searching: "Looking for a small input that shows what went wrong…"
why.likely: "The likely mistake"
why.smallest: "The smallest failing input found"
why.failing: "An input that fails"
why.from-hidden: "This was shrunk from a hidden test. The student cannot see it."
why.too-big: "It is too large to draw."
why.load: "Load it in “Run on my input”"
why.download: "Download the input"
why.add: "Add it as a test"
why.effort: "Found in {{.Millis}} ms, with {{.Runs}} runs."

growth.title: "Where it passes the limit"
growth.chart: "A plot of the table below"
growth.limit: "Limit"
growth.key: "Solid line: this program. A cross: stopped at the limit."
growth.reference-key: "Dashed line: the reference solution."
growth.figures: "The measurements"

col.time: "Time"
col.memory: "Memory"

growth.reference: "Reference"

col.result: "Result"

error.title: "That did not work"
error.home: "Go to the start page"

setup.title: "Set up your course"
setup.intro: "This creates the instructor's account. The link works once."

field.course: "Course name"
field.zone: "Time zone"
field.zone-hint: "Such as Asia/Seoul. Times and deadlines are shown in it."

setup.do: "Create the course"

join.title: "Join the class"
join.code: "Join code"
join.code-hint: "Your instructor gives you this."
join.do: "Create my account"
join.have: "I have an account already"

signin.title: "Sign in"
signin.setup: "There is no instructor yet. Open the one-time link that the judge printed when it started."

field.password: "Password"

signin.join: "New here? Join with a code"
signin.forgot: "If you have forgotten your password, ask your instructor to reset it."

me.title: "Your account"
me.password: "Change your password"
me.current: "Current password"
me.change: "Change the password"
me.tokens: "API tokens"
me.token-once: "Copy the token now. It will not be shown again."
me.token: "Token"
me.tokens-intro: "A token lets a script or the terminal act as you:"
me.label: "What it is for"

col.created: "Created"

me.revoke: "Revoke"
me.revoke-all:
  one: "Revoke it"
  other: "Revoke all {{.Count}}"
me.revoke-too:
  one: "Also revoke my API token, which would otherwise go on working"
  other: "Also revoke my {{.Count}} API tokens, which would otherwise go on working"
me.tokens-live:
  one: "Your API token still works. If somebody else may have had your password, revoke it too."
  other: "Your {{.Count}} API tokens still work. If somebody else may have had your password, revoke them too."
user.tokens-live:
  one: "{{.Name}} has one API token, which still works. To end it, run this again with --revoke-tokens."
  other: "{{.Name}} has {{.Count}} API tokens, which still work. To end them, run this again with --revoke-tokens."
user.tokens-revoked:
  one: "Revoked one API token."
  other: "Revoked {{.Count}} API tokens."
me.new-token: "Create a token"

home.untried: "Not tried yet"
home.none: "No problem is open yet. Come back when your instructor announces one."
home.invite: "Bring in the class"

problem.turn: "What a turn looks like"
problem.sample: "Sample {{.Number}}"
problem.groups: "Scoring"
problem.groups-intro: "A group's points are earned by passing all of its tests."

col.group: "Group"
col.points: "Points"

problem.limits: "Languages and limits"
problem.limits-intro: "Read standard input and write standard output. On each test a program may use {{.MemoryMiB}} MiB of memory and print {{.OutputMiB}} MiB."
problem.version: "Version and flags"
problem.submit: "Submit a solution"
problem.do-submit: "Submit"
problem.size: "One file, up to 256 KiB."
problem.recent: "Your latest submissions"

try.same: "The output is right for this input"
try.ended: "The program ended normally"
try.failed: "The judge could not run the program. Try again later."

live.place: "Waiting: number {{.Place}} in the queue…"
live.wait-moment: "Probably a few more seconds."
live.wait-seconds: "Probably about {{.Seconds}} more seconds."
live.wait-minutes:
  one: "Probably about one more minute."
  other: "Probably about {{.Count}} more minutes."
live.wait-or-more-seconds: "Probably about {{.Seconds}} more seconds, or longer if the rush goes on."
live.wait-or-more-minutes:
  one: "Probably about one more minute, or longer if the rush goes on."
  other: "Probably about {{.Count}} more minutes, or longer if the rush goes on."
live.overtaking: "Programs that are quicker to judge may go ahead of yours."

try.running: "Running…"
try.again: "Run it again"
try.intro: "Run a program on an input of your own. This does not count as a submission."
try.do: "Run"
try.submit: "Submit this program for a verdict"

submission.title: "Submission"

live.testing: "Running the tests…"
live.compiling: "Compiling…"

submission.passed:
  one: "The program passed the test."
  other: "The program passed all {{.Count}} tests."
submission.not-compiled: "The program did not compile, so no test was run."
submission.judge-error: "The judge failed, not your program. This costs you nothing, and your instructor can see it."
submission.failed-sample: "It failed test {{.Number}} of {{.Total}}, which is a sample."
submission.failed-hidden: "It failed test {{.Number}} of {{.Total}}, which is hidden."
submission.score: "Score {{.Score}} of 100"
submission.peak: "each test within {{.Millis}} ms and {{.Memory}}"

status.retry: "Retry"

submission.rejudged: "This submission was judged again. Before, it was: {{.Verdict}}, score {{.Score}}."
submission.reason: "The instructor's reason: {{.Reason}}"
submission.no-reason: "The instructor gave no reason."
submission.past: "This is an earlier result, from version {{.Version}} of the problem."
submission.current: "See the current one"
submission.stands: "It stands until the instructor rejudges it."
submission.warnings: "The compiler had something to say"
submission.not-run: "Not run"
submission.test: "Test {{.Number}}"
submission.each: "Each test's time and memory"
submission.hidden-figures: "For a hidden test only the result is shown."

col.test: "Test"

submission.hidden: "Hidden"
submission.stopped: "stopped"
submission.source: "Source"

do.download: "Download"

submission.edit: "Edit and submit again"

rejudge.this: "Rejudge this submission"

submission.compare-with: "Compare with another attempt"
submission.compare: "Compare"
submission.history: "Earlier results"

col.when: "When"
col.version: "Version"
col.score: "Score"
col.reason: "Reason"

diff.title: "What changed"
diff.same: "The two sources are the same."

col.person: "Person"

filter.all: "All"

col.problem: "Problem"

filter.do: "Filter"

col.mistake: "Mistake"

filter.none: "No submission matches."
filter.clear: "Show them all"

submissions.none: "Nothing has been submitted yet."
submissions.hidden:
  one: "One of your submissions is to a problem that is not open now. It is kept, and will be listed again when the problem opens."
  other: "{{.Count}} of your submissions are to problems that are not open now. They are kept, and will be listed again when the problems open."
submissions.start: "Choose a problem"

do.older: "Older"

rejudge.start: "Rejudge…"

submission.stopped-after: "It was stopped after the limit of {{.Seconds}} s."

status.own: "The server's own"
