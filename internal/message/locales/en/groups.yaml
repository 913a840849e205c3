groups.share: "Share of the score"
groups.empty: "Groups with no test: {{.Names}}. Such a group is left out of the statement and of the score, so the other groups share all of it."
groups.empty-counted: "Groups with no test: {{.Names}}. The package's rules still count those points, so nobody can earn the whole score."
