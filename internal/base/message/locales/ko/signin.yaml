# Signing in without a password: matching a provider's person to an account, and OpenID Connect.
match.ambiguous: "{{.Value}}에 해당하는 계정이 여러 개여서 어느 것인지 알 수 없습니다. 교수자가 구성원 페이지에서 바로잡을 수 있습니다."
match.staff: "{{.Value}}에 해당하는 계정은 운영진 계정입니다. 본인이 그 계정에 로그인한 뒤에만 연결할 수 있습니다."
match.chosen-name: "{{.Value}} 계정은 사용 중이지만, 그 이름은 주인이 직접 정했을 수 있습니다. 본인이 그 계정에 로그인한 뒤에만 연결할 수 있습니다."
tie.subject-taken: "그 로그인은 이미 {{.Name}} 계정에 연결되어 있습니다."
tie.account-taken: "이 계정은 이미 그곳의 다른 로그인에 연결되어 있습니다. 교수자가 연결을 해제할 수 있습니다."
