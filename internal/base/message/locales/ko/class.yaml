mark.attempts-of: "제출 {{.Limit}}번 중 {{.Used}}번 사용"
mark.attempts: "제출 {{.Used}}번"

grade.pending: "채점 대기"

mark.override: "교수자가 정한 점수입니다: {{.Reason}}"
mark.undecided: "아직 결과가 나오지 않은 제출이 있습니다. 현재까지 {{.Points}}점입니다."
mark.late: "배점 {{.Possible}} × 득점률 {{.Score}}%에서 {{.Count}}일 지각으로 {{.Penalty}}% 감점 = {{.Points}}"
mark.plain: "배점 {{.Possible}} × 득점률 {{.Score}}% = {{.Points}}"

assignment.new: "새 과제"

home.total: "현재까지 {{.Possible}}점 만점에 {{.Points}}점입니다. 문제마다 지각 감점 후 점수가 가장 높은 제출이 반영됩니다."

due.closed: "마감됨"
due.unopened: "공개 예정"
due.at: "마감"
due.extended: "기한 연장됨"
due.edit: "수정 및 기한 연장"
due.late: "지각 제출 안내"
due.until: "제출 시각"
due.penalty: "감점"
due.last: "마지막 시각이 지나면 제출할 수 없습니다."

grade.practice: "연습"

people.accounts: "계정 {{.Count}}개"

invite.waiting: "아직 비밀번호가 없는 사람이 {{.Count}}명 있습니다."
invite.show: "초대 링크 만들기"
invite.csv: "CSV로 내려받기"

person.inactive: "비활성"
person.invited: "비밀번호 없음"

assignment.title: "제목"
assignment.opens: "공개"
assignment.closes: "최종 마감"
assignment.zone: "시각은 {{.Zone}} 기준입니다. 공개 전에는 학생이 문제를 볼 수 없습니다."
assignment.penalty: "지각 하루당 감점(%)"
assignment.attempts: "문제당 제출 횟수(0은 무제한)"
assignment.languages: "아무것도 고르지 않으면 모든 언어를 허용합니다."
assignment.live: "점수가 바뀌는 학생이 있으면 저장하기 전에 보여 줍니다."

extension.title: "기한 연장"

do.remove: "삭제"

extension.due: "연장된 마감"
extension.do: "연장"
extension.hint: "지각 일수와 최종 마감도 그만큼 미뤄집니다."

assignment.delete: "과제 삭제"
done.assignment-deleted: "과제를 삭제했습니다."
assignment.sure: "다른 과제에 없는 문제는 연습 문제가 됩니다(공개 전이면 숨김). 제출은 남지만, 같은 문제가 이미 들어 있는 다른 과제로 옮겨지지는 않습니다. 이 과제의 점수 조정과 기한 연장은 없어집니다."

grade.title: "성적부"
grade.stale: "‘{{.Title}}’의 일부 결과는 이전 버전으로 채점한 것입니다."
grade.xlsx: "Excel로 내보내기"
grade.csv: "CSV로 내보내기"
grade.sources: "JPlag·MOSS용 소스"
grade.all-sources: "모든 제출의 소스"
grade.total: "합계"
grade.overridden: "직접 입력"
grade.late: "지각"
grade.details: "자세히 보기 및 점수 조정"
grade.key: "각 점수는 감점 후 가장 높은 점수이며, 누르면 그 제출로 이동합니다. ⋯를 누르면 계산 과정을 보고 점수를 조정할 수 있습니다. 연습 문제는 합계에 들어가지 않습니다."
grade.computed: "조정 전 점수: {{.Points}}"
grade.override: "점수 조정"
grade.remove: "조정 취소"

roster.title: "명단 가져오기"
roster.choose: "학번, 아이디, 이메일에 해당하는 열을 찾지 못했습니다. 아래에서 직접 고르세요."
roster.ambiguous: "‘{{.Field}}’에 해당할 수 있는 열이 여러 개입니다. ‘{{.Heading}}’ 열을 골랐으니, 아니라면 아래에서 바꾸세요."
roster.again: "미리 보기 갱신"
roster.counts: "추가 {{.Added}}명, 수정 {{.Updated}}명, 변경 없음 {{.Unchanged}}명, 건너뜀 {{.Skipped}}명"
roster.row: "행"
roster.field-number: "학번"
roster.field-login: "아이디"
roster.field-email: "이메일"
roster.absent: "이 파일에 없어 그대로 두는 학생: {{.Number}}명"
roster.do: "가져오기"
roster.other: "다른 파일"
roster.file: "수강생 명단(CSV 또는 xlsx)"
roster.hint: "학사 시스템, Canvas, Moodle, Brightspace, Blackboard, Google Classroom, Excel에서 받은 파일을 2 MiB, 10,000명까지 올릴 수 있습니다. 먼저 미리 보기를 보여 드리며, 같은 명단을 다시 가져와도 문제없습니다."

invite.title: "초대 링크"
invite.intro: "각자에게 자기 링크를 전달하세요. 30일 안에 한 번 비밀번호를 정할 수 있습니다. 이 링크는 다시 볼 수 없지만 새로 만들 수 있습니다."
invite.none: "모두 비밀번호를 정했습니다."
invite.welcome: "{{.Name}} 님, 환영합니다"
invite.accept: "저장하고 로그인"

person.new: "구성원 추가"

roster.field-name: "성명"

person.roles: "조교는 모든 제출과 비공개 테스트를 볼 수 있고, 채점하고 댓글과 공지를 쓸 수 있습니다. 문제, 과제, 구성원은 교수자만 바꿀 수 있습니다."
person.active: "활성: 로그인할 수 있고 성적부에 표시됨"
person.reset: "비밀번호 재설정"
person.reset-intro: "기존 비밀번호, 로그인 상태, 토큰을 모두 없애고 새 비밀번호를 정할 링크를 만듭니다."

invite.link: "초대 링크"

roster.field-given: "이름(성 제외)"
roster.field-family: "성"
roster.is-added: "추가"
roster.is-updated: "수정"
roster.is-unchanged: "변경 없음"
roster.is-skipped: "건너뜀"
roster.too-large: "명단은 {{.LimitMiB}} MiB, {{.Rows}}명까지입니다."
roster.unreadable: "CSV나 xlsx 파일이 아니거나, 손상되었거나, 암호가 걸려 있습니다. .xlsx 또는 CSV로 다시 저장하세요."
roster.empty: "파일에 내용이 없습니다."
roster.twice: "{{.Row}}행과 같은 사람입니다."
roster.no-identity: "학번, 아이디, 이메일이 모두 비어 있습니다."
roster.rounded: "스프레드시트가 학번을 반올림했습니다. 열 서식을 텍스트로 바꿔 다시 내보내세요."
roster.clash: "학번 또는 이메일이 교직원 “{{.Name}}” 계정과 같습니다."
roster.matched: "기존 계정 “{{.Name}}”({{.FullName}})와(과) 같은 사람으로 봅니다."
roster.inactive: "비활성화된 계정이며 그대로 둡니다."

submit.closed: "이 과제는 {{.When}}에 마감되었습니다."
submit.language: "이 과제에서는 다음 언어만 쓸 수 있습니다: {{.Offered}}."
submit.no-attempts: "제출 횟수 {{.Limit}}번을 모두 썼습니다. 대기 중인 제출이 컴파일 에러로 끝나면 횟수가 돌아옵니다."

assignment.incomplete: "과제에는 제목과 하나 이상의 문제가 있어야 합니다."
assignment.bad-times: "공개는 마감보다 앞서야 하고, 최종 마감은 마감 이후 1년 이내여야 합니다."
assignment.bad-time: "{{.Zone}}에 존재하지 않는 날짜나 시각이 있습니다."
assignment.bad-penalty: "감점은 0% 이상 100% 이하여야 합니다."
assignment.bad-attempts: "제출 횟수는 0 이상 {{.Max}} 이하여야 합니다."
assignment.also-in: "함께 들어 있는 과제:"
assignment.instead: "다른 과제로 제출하기:"
submit.among-several: "{{.Title}}: {{.Cause}} 이 문제는 다른 과제에도 들어 있습니다. 문제 페이지에서(명령에서는 --assignment로) 과제를 고를 수 있습니다."
submit.other-assignment: "지정한 과제에는 {{.Problem}} 문제가 없거나, 이제는 없습니다. 어느 과제에 제출하는지 확인하고 다시 제출하세요. 이 문제가 있는 과제: {{.Choices}}."
submit.no-assignment: "{{.Problem}} 문제는 어느 과제에도 없거나, 이제는 없습니다. 과제를 지정하지 않고 다시 제출하면 연습으로 기록됩니다."
account.protected: "{{.Name}} 계정은 담당하지 않는 다른 강좌에도 속해 있어 바꿀 수 없습니다. 서버 운영자는 judge user password로 비밀번호를 새로 발급할 수 있습니다."
log.override-ended: "문제가 과제에 들어가거나 과제에서 빠져 {{.Name}}의 점수 조정이 없어졌습니다. 조정한 점수는 {{.Points}}점이었습니다: {{.Reason}}"
assignment.choose-student: "학생을 고르세요."
assignment.bad-extension: "연장된 마감은 원래 마감보다 늦어야 합니다."
assignment.confirm: "삭제하려면 확인란을 선택하세요."

grade.bad-override: "점수 조정에는 0 이상 {{.Max}} 이하의 점수와 사유가 필요합니다."

account.not-yourself: "자기 계정에는 할 수 없습니다. 다른 교수자에게 요청하세요."
account.invitation-used: "이미 썼거나 기한이 지난 초대입니다. 로그인하거나 교수자에게 새 링크를 요청하세요."

done.imported: "명단을 가져와 학생 {{.Count}}명을 추가했습니다."

log.assignment: "“{{.Title}}” 저장: {{.Problems}}; 공개 {{.Opens}}, 마감 {{.Due}}, 하루 {{.Percent}}% 감점, 최종 마감 {{.Closes}}; 제출 횟수 {{.Attempts}}; 언어 {{.Languages}}."
log.assignment-deleted: "“{{.Title}}” 과제를 삭제했습니다."
log.extension: "{{.Name}}의 “{{.Title}}” 마감을 {{.Due}}(으)로 연장했습니다."
log.extension-removed: "{{.Name}}의 “{{.Title}}” 기한 연장을 취소했습니다."
log.override: "{{.Name}}의 점수를 {{.From}}에서 {{.To}}(으)로 조정: {{.Reason}}"
log.override-removed: "{{.Name}}의 점수 조정을 취소했습니다."
log.roster: "명단 가져오기: {{.Added}}명 추가, {{.Updated}}명 수정."
log.deactivated: "{{.Name}} 계정을 비활성화했습니다."
log.now-student: "{{.Name}}은(는) 이제 활성 상태의 학생입니다."
log.now-assistant: "{{.Name}}은(는) 이제 활성 상태의 조교입니다."
log.now-instructor: "{{.Name}}은(는) 이제 활성 상태의 교수자입니다."

backup.exists: "{{.Path}}이(가) 이미 있습니다. 다른 이름을 고르세요."
backup.not-empty: "{{.Path}}이(가) 비어 있지 않으며, 복원은 덮어쓰지 않습니다. 폴더를 옮기거나 --data로 다른 폴더를 고르세요."
backup.damaged: "{{.Path}}은(는) 온전한 백업이 아닙니다({{.Cause}}). 아무것도 복원하지 않았습니다."

command.bad-server: "--server는 https://judge.example.edu 같은 주소여야 합니다."

grade.extra: "가산점입니다"

settings.hidden: "학생에게 숨김"

roster.sheets: "머리글이 다른 시트 {{.Count}}개는 읽지 않았습니다."
roster.close: "계정이 중복되지 않도록 참여 코드 가입도 닫기"

mark.outside: "공개 전이나 최종 마감 후의 제출 {{.Count}}개는 반영되지 않습니다."

grade.above-possible: "배점인 {{.Possible}}점보다 높습니다. 고치거나, 가산점이라면 아래에서 확인하세요."

roster.odd: "다른 행과 모양이 다릅니다. 합계 행이거나 줄바꿈 또는 따옴표가 잘못 들어갔을 수 있습니다."

account.not-distinct: "“{{.Name}}” 계정이 그 학번이나 이메일을 이미 쓰고 있습니다."

log.hidden-true: "문제를 학생에게 숨겼습니다."
log.hidden-false: "문제를 학생에게 공개했습니다."
