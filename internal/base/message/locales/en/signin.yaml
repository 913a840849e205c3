# Signing in without a password: matching a provider's person to an account, and OpenID Connect.
match.ambiguous: "Several accounts have {{.Value}}, so the judge cannot tell which is meant. An instructor can correct them under People."
match.staff: "{{.Value}} belongs to a staff account, which only its owner can connect, after signing in to it."
match.chosen-name: "An account named {{.Value}} is in use, but its owner may have chosen that name. Only they can connect it, after signing in to it."
tie.subject-taken: "That sign-in is connected to the account {{.Name}} already."
tie.account-taken: "This account is connected to another person's sign-in there already. An instructor can disconnect it."
