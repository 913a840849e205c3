text: "{{.Text}}"

format.time: "Jan 2, 2006, 15:04 MST"

error.no-token: "Send a valid token as “Authorization: Bearer TOKEN”. Create one on your account page, or with “judge user token NAME”."
error.forbidden: "Your role does not allow this. Ask an instructor."
error.not-found: "There is nothing at this address, or it is not yours to see. Check the link."
error.method: "This address does not take that kind of request. If you reloaded after sending a form, go back instead."
error.internal: "The judge failed, and nothing was saved. Try again; if it keeps failing, tell your instructor."
error.disk-full: "The judge's disk is full, so nothing was saved. Tell your instructor, and try again later."
error.flood: "This account is sending more than {{.Limit}} requests a second. Slow down and try again."
error.slow-body: "The upload took too long, and nothing was saved. Try again on a better connection."
error.bad-body: "The request could not be read as a form: {{.Cause}}."
error.too-large: "The request is larger than the limit of {{.Limit}}, and nothing was saved."
error.too-large-source: "The request is larger than the limit of {{.Limit}}, and nothing was saved. A source may be up to {{.LimitKiB}} KiB."

api.missing-field: "The multipart field “{{.Name}}” is missing."
api.unknown-problem: "There is no such problem. GET /api/v1/problems lists those that you may submit to."
api.bad-limit: "limit must be a whole number from 1 to {{.Max}}."

data.unreadable: "Cannot open {{.Path}}: {{.Cause}}."
data.newer: "{{.Path}} has format version {{.Version}}, and this judge knows only up to {{.Known}}. It was left untouched; use a newer judge."
data.foreign: "{{.Path}} is not a judge's database. It was left untouched."
data.in-use: "Another judge is already serving from {{.Path}}. Stop it, or choose another folder with --data."
data.upgrade-failed: "Cannot upgrade {{.Path}}: {{.Cause}}. Its data is as it was."
data.upgrade-in-use: "The data in {{.Path}} needs an upgrade, but another judge is using it. Stop the older judge first."
data.missing: "There is no judge data in {{.Path}}. Name the right folder with --data."

too-long.name: "A name may have at most {{.Limit}} characters."
too-long.note: "A note or reason may have at most {{.Limit}} characters."

account.password-length: "A password must have from {{.Min}} to {{.Max}} characters."
account.deactivated: "This account has been deactivated. Ask your instructor."
account.throttled: "There have been too many wrong passwords for this account. Wait a minute and try again."
account.wrong-password: "The sign-in name or the password is wrong."
account.wrong-current-password: "The current password is wrong."
account.bad-name: "A sign-in name has up to 64 letters, digits and the signs . _ @ + -, with no spaces, and starts with a letter or digit."
account.name-taken: "The sign-in name “{{.Name}}” is taken. Choose another, or sign in if it is yours."
account.setup-used: "This set-up link is no longer valid. If the course exists, sign in. If not, use the link that the judge printed at its latest start."
account.joining-closed: "Joining is closed. Ask your instructor to add you."
account.wrong-code: "That is not this class's join code. Check it with your instructor."
account.bad-role: "The role must be student, assistant or instructor."
account.unknown: "There is no account named “{{.Name}}”."
account.too-many-tokens: "An account may have {{.Limit}} tokens. Revoke one first."

course.bad-zone: "That is not a time zone. Use a name such as Asia/Seoul or America/Chicago."

source.choose-language: "Choose the language of the pasted source."

submit.too-many-pending: "You have {{.Limit}} submissions waiting already. Submit again when one has its verdict."

try.too-many-pending: "You have {{.Limit}} runs waiting already. Try again when one has ended."

generate.bad-seed: "The seed must be a whole number, 0 or more."


tests.nothing-given: "Type an input or choose some files."
tests.none-found: "No test was found. An input's name must end with .in."
tests.too-many: "A problem may have at most {{.Limit}} tests."
tests.answer-alone: "This answer has no input of the same name beside it."
tests.answer-binary: "The answer {{.File}} is not a text file."
tests.answer-disagrees: "The supplied answer is “{{.Supplied}}”, but the reference's is “{{.Reference}}”."
tests.batch-refused:
  one: "One test was refused, so nothing was saved. The reason is below."
  other: "{{.Count}} tests were refused, so nothing was saved. The reasons are below."
tests.draft-lost: "The previewed files are no longer there. Upload them again."
tests.bad-name: "“{{.Name}}” cannot be a test's name. A name is not empty and has no slash."
tests.none-left: "A problem needs at least one test."
tests.name-twice: "Two tests are named “{{.Name}}”."
tests.needs-group: "The test “{{.Name}}” needs one of the problem's groups."

settings.bad-time: "The time limit must be from {{.Min}} to {{.Max}} seconds."
settings.bad-memory: "The memory limit must be from {{.Min}} to {{.Max}} MiB."
settings.bad-output: "The output limit must be from 1 to {{.Max}} MiB."
settings.bad-feedback: "Choose what students get after a failure."
settings.bad-points: "Points must be a number from 0 to {{.Max}}."
settings.group-twice: "Two groups are named “{{.Name}}”."
settings.bad-groups: "There may be up to {{.Limit}} groups, and at least one must be worth something."

rejudge.nothing: "There is no judged submission to rejudge."
rejudge.decided: "This rejudge has already been applied or discarded."
rejudge.unfinished: "The rejudge has not finished yet."

strength.no-examples: "This problem has no known program in a language that this judge has."
strength.nothing-accepted: "No submission has been accepted yet, so there is nothing to challenge."

zip.too-many: "The zip has more than the limit of {{.Limit}} entries."
zip.too-deep: "The zip has folders nested deeper than the limit of {{.Limit}}."
zip.too-large: "The zip unpacks to more than the limit of {{.LimitGiB}} GiB."
zip.damaged: "The zip is damaged or incomplete ({{.Cause}}). Make it again."
zip.damaged-file: "The file cannot be unpacked ({{.Cause}}). Make the zip again, with ordinary compression."
zip.outside: "The zip's entry {{.Path}} points outside its folder."
zip.encrypted: "The zip has a password. Make it again without one."

