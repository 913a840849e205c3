groups.share: "Share of the score"
groups.empty: "No test is in: {{.Names}}. A group with no test is left out of the statement and of the score, so the other groups share all of it."
groups.empty-counted: "No test is in: {{.Names}}. The package's rules still count those points, so nobody can earn the whole score."
