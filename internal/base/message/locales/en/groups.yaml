groups.share: "Share of the score"
groups.empty: "Groups with no test: {{.Names}}. Such a group is left out of the statement and of the score, so the other groups share all of it."
groups.empty-counted: "Groups with no test: {{.Names}}. The package's rules still count those points, so nobody can earn the whole score."
settings.moves-tests:
  one: "Nothing is saved yet. The one test of {{.Names}} would move to “{{.Name}}”."
  other: "Nothing is saved yet. The {{.Count}} tests of {{.Names}} would move to “{{.Name}}”."
settings.ungroups-tests:
  one: "Nothing is saved yet. The one test of {{.Names}} would be in no group, and the problem would be all or nothing."
  other: "Nothing is saved yet. The {{.Count}} tests of {{.Names}} would be in no group, and the problem would be all or nothing."
settings.agree: "Yes, remove the groups whose names I cleared"
