mark.attempts-of: "{{.Used}} of {{.Limit}} attempts used"
mark.attempts: "Attempts: {{.Used}}"

grade.pending: "pending"

mark.override: "Set by an instructor: {{.Reason}}"
mark.undecided: "A submission has no verdict yet. So far: {{.Points}} points."
mark.late:
  one: "{{.Possible}} points × score {{.Score}}%, less {{.Penalty}}% for one late day = {{.Points}}"
  other: "{{.Possible}} points × score {{.Score}}%, less {{.Penalty}}% for {{.Count}} late days = {{.Points}}"
mark.plain: "{{.Possible}} points × score {{.Score}}% = {{.Points}}"

assignment.new: "New assignment"

home.total: "Your score so far: {{.Points}} of {{.Possible}}. On each problem your best submission counts, after any late penalty."

due.closed: "closed"
due.unopened: "hidden until"
due.at: "Due"
due.extended: "extended for you"
due.edit: "Edit, or give an extension"
due.late: "Handing in late"
due.until: "Received by"
due.penalty: "Penalty"
due.last: "Nothing is taken after the last of these."

grade.practice: "Practice"

people.accounts:
  one: "One account"
  other: "{{.Count}} accounts"

invite.waiting:
  one: "One person has no password yet."
  other: "{{.Count}} people have no password yet."
invite.show: "Make invitation links"
invite.csv: "Download them as CSV"

person.inactive: "deactivated"
person.invited: "no password yet"

assignment.title: "Title"
assignment.opens: "Opens"
assignment.closes: "Last cut-off"
assignment.zone: "Times are in {{.Zone}}. Students cannot see the problems before it opens."
assignment.penalty: "Penalty per late day (%)"
assignment.attempts: "Attempts per problem (0 for no limit)"
assignment.languages: "Tick none to allow them all."
assignment.live: "If this would change anyone's points, you see how first."

extension.title: "Extensions"

do.remove: "Remove"

extension.due: "Their deadline"
extension.do: "Extend"
extension.hint: "Their late days and cut-off move by as much."

assignment.delete: "Delete the assignment"
done.assignment-deleted: "The assignment is deleted."
assignment.sure: "Problems that are in no other assignment become practice, hidden if it has not opened. Submissions stay, but do not move to another assignment that has the problem already. Its overrides and extensions go."

grade.title: "Gradebook"
grade.stale: "Some verdicts on “{{.Title}}” are from an older version."
grade.xlsx: "Export for Excel"
grade.csv: "Export as CSV"
grade.sources: "Sources for JPlag or MOSS"
grade.all-sources: "Every attempt's source"
grade.total: "Total"
grade.overridden: "overridden"
grade.late: "late"
grade.details: "Details and override"
grade.key: "Each figure is the best score after its penalty, and leads to that submission; ⋯ shows the working and sets an override. Practice adds nothing to the total."
grade.computed: "Without the override: {{.Points}}"
grade.override: "Override the points"
grade.remove: "Remove the override"

roster.title: "Import a roster"
roster.choose: "No column was recognised as a student number, sign-in name or email. Choose them below."
roster.ambiguous: "More than one column could be “{{.Field}}”. “{{.Heading}}” was taken; choose another below if that is wrong."
roster.again: "Update the preview"
roster.counts: "{{.Added}} new, {{.Updated}} updated, {{.Unchanged}} unchanged, {{.Skipped}} skipped"
roster.row: "Row"
roster.field-number: "Student number"
roster.field-login: "Sign-in name"
roster.field-email: "Email"
roster.absent: "Students who are not in this file, and stay as they are: {{.Number}}"
roster.do: "Import"
roster.other: "Another file"
roster.file: "A class list, as CSV or xlsx"
roster.hint: "From a registrar, Canvas, Moodle, Brightspace, Blackboard, Google Classroom or Excel, up to 2 MiB and 10,000 students. You see a preview first, and importing a list twice does no harm."

invite.title: "Invitation links"
invite.intro: "Give each person their own link. It lets them choose a password, once, within 30 days. These links are not shown again, but you can make new ones."
invite.none: "Everyone has a password."
invite.welcome: "Welcome, {{.Name}}"
invite.accept: "Save it and sign in"

person.new: "Add a person"

roster.field-name: "Full name"

person.roles: "An assistant sees everyone's work and the hidden tests, and can mark, comment and announce. Only an instructor changes problems, assignments and people."
person.active: "Active: can sign in, and is in the gradebook"
person.reset: "Reset the password"
person.reset-intro: "This cancels their password, sessions and tokens, and gives you a link with which they choose a new one."

invite.link: "Invitation link"

roster.field-given: "Given name"
roster.field-family: "Family name"
roster.is-added: "New"
roster.is-updated: "Updated"
roster.is-unchanged: "Unchanged"
roster.is-skipped: "Skipped"
roster.too-large: "A roster may have up to {{.LimitMiB}} MiB and {{.Rows}} students."
roster.unreadable: "This is not a CSV or xlsx file, or it is damaged or has a password. Save it again as .xlsx or CSV."
roster.empty: "The file has no rows."
roster.twice: "The same person is in row {{.Row}}."
roster.no-identity: "The row has no student number, sign-in name or email."
roster.rounded: "A spreadsheet has rounded this number. Format the column as text and export it again."
roster.clash: "It has the student number or email of “{{.Name}}”, who is on the staff."
roster.matched: "This is taken to be the account “{{.Name}}” ({{.FullName}})."
roster.inactive: "Their account is deactivated, and stays so."

submit.closed: "This assignment closed at {{.When}}."
submit.language: "This assignment allows only: {{.Offered}}."
submit.no-attempts: "You have used every attempt; the limit is {{.Limit}}. One that is still waiting comes back if it does not compile."

assignment.incomplete: "An assignment needs a title and at least one problem."
assignment.bad-times: "It must open before it is due, and the cut-off must be from the deadline to a year after."
assignment.bad-time: "A time is not a date and time that exists in {{.Zone}}."
assignment.bad-penalty: "The penalty must be from 0 to 100 percent."
assignment.bad-attempts: "The limit on attempts must be from 0 to {{.Max}}."
assignment.also-in: "Also in:"
assignment.instead: "Submit for another assignment instead:"
submit.among-several: "{{.Title}}: {{.Cause}} This problem is also in another assignment, which you can choose on its page (in a command, with --assignment)."
submit.other-assignment: "The assignment that was named is not one that has the problem {{.Problem}}, or no longer is. Check which you are submitting for, and submit again. The problem is in: {{.Choices}}."
submit.no-assignment: "The problem {{.Problem}} is in no assignment, or no longer is. Submit again without naming one, and it counts as practice."
account.protected: "{{.Name}} is also in a course that you do not teach, so you cannot change that account. Whoever runs the judge can give it a new password with judge user password."
log.override-ended: "The override for {{.Name}} ended when the problem joined or left an assignment. It gave {{.Points}} points: {{.Reason}}"
assignment.choose-student: "Choose a student."
assignment.bad-extension: "An extension must be later than the deadline."
assignment.confirm: "Tick the box to confirm the deletion."

grade.bad-override: "An override needs points from 0 to {{.Max}}, and a reason."

account.not-yourself: "You cannot do this to your own account. Another instructor can."
account.invitation-used: "This invitation has been used or has expired. Sign in, or ask your instructor for a new link."

done.imported:
  one: "The roster is imported, with one new student."
  other: "The roster is imported, with {{.Count}} new students."

log.assignment: "Saved “{{.Title}}”: {{.Problems}}; opens {{.Opens}}, due {{.Due}}, {{.Percent}}% a late day, closes {{.Closes}}; attempts {{.Attempts}}; languages {{.Languages}}."
log.assignment-deleted: "Deleted the assignment “{{.Title}}”."
log.extension: "Extended “{{.Title}}” for {{.Name}} to {{.Due}}."
log.extension-removed: "Removed the extension of “{{.Title}}” for {{.Name}}."
log.override: "Changed the points of {{.Name}} from {{.From}} to {{.To}}: {{.Reason}}"
log.override-removed: "Removed the override for {{.Name}}."
log.roster: "Imported a roster: {{.Added}} added, {{.Updated}} updated."
log.deactivated: "Deactivated {{.Name}}."
log.now-student: "{{.Name}} is now an active student."
log.now-assistant: "{{.Name}} is now an active teaching assistant."
log.now-instructor: "{{.Name}} is now an active instructor."

backup.exists: "{{.Path}} exists already. Choose another name."
backup.not-empty: "{{.Path}} is not empty, and restoring never overwrites. Move it away, or choose another folder with --data."
backup.damaged: "{{.Path}} is not a whole backup ({{.Cause}}). Nothing was restored."

command.bad-server: "--server must be an address such as https://judge.example.edu."

grade.extra: "This is extra credit"

settings.hidden: "Hidden from students"

roster.sheets:
  one: "One sheet with other headings was left out."
  other: "{{.Count}} sheets with other headings were left out."
roster.close: "Also close joining by code, so that nobody gets a second account"

mark.outside:
  one: "One submission is from before the opening or after the cut-off, and does not count."
  other: "{{.Count}} submissions are from before the opening or after the cut-off, and do not count."

grade.above-possible: "That is more than the problem's {{.Possible}} points. Correct it, or confirm below that it is extra credit."

roster.odd: "It does not look like the other rows. It may be a total, or hold a line break or a stray quotation mark."

account.not-distinct: "The account “{{.Name}}” has that student number or email already."

log.hidden-true: "Hid the problem from students."
log.hidden-false: "Showed the problem to students."
