moves.title:
  one: "This would change one student's points"
  other: "This would change {{.Count}} students' points"
moves.refused:
  one: "This would change one student's points, so nothing was saved. Make the change in the browser, which shows how."
  other: "This would change {{.Count}} students' points, so nothing was saved. Make the change in the browser, which shows how."
moves.not-saved: "Nothing has been saved yet."
moves.changed: "Points have moved since you saw this list, as when a verdict comes in. This is the list as it is now."
moves.falling:
  one: "One total goes down."
  other: "{{.Count}} totals go down."
moves.rising:
  one: "One total goes up."
  other: "{{.Count}} totals go up."
moves.agree: "Save, and change these points"
moves.back: "Go back"
moves.cancel: "Cancel"
moves.before: "Total now"
moves.after: "Total afterwards"
moves.marks: "What changes"
moves.leaves: "out of the gradebook"
moves.override: "override"
moves.override-ends: "override ends"
moves.more: "and {{.Number}} more"
moves.waiting: "A range such as 0…40 is work that still waits for its verdict: what it has earned so far, and the most that it can."
moves.of-rejudge: "Points"
moves.totals: "Totals"
moves.none: "Nobody's points would change."

log.moves:
  one: "The change above moved one student's points."
  other: "The change above moved {{.Count}} students' points."
log.override-scaled: "The override for {{.Name}} kept its share when the problem's points changed. It gave {{.Points}} points: {{.Reason}}"
moves.regardless: "Save, also if more verdicts come in"
