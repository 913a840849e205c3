text: "{{.Text}}"

format.time: "2006년 1월 2일 15:04 MST"

error.no-token: "유효한 토큰을 “Authorization: Bearer TOKEN” 헤더로 보내세요. 토큰은 내 계정 화면이나 “judge user token NAME” 명령으로 만듭니다."
error.forbidden: "이 작업을 할 권한이 없습니다. 교수자에게 문의하세요."
error.not-found: "없는 주소이거나 볼 수 없는 내용입니다. 링크를 확인하세요."
error.method: "이 주소는 그런 방식의 요청을 받지 않습니다. 양식을 보낸 뒤 새로 고쳤다면 뒤로 가기를 이용하세요."
error.internal: "채점기에 오류가 생겨 아무것도 저장되지 않았습니다. 다시 시도해도 안 되면 교수자에게 알려 주세요."
error.disk-full: "채점기의 디스크가 가득 차서 저장하지 못했습니다. 교수자에게 알리고 나중에 다시 시도하세요."
error.flood: "이 계정에서 초당 {{.Limit}}개가 넘는 요청을 보내고 있습니다. 잠시 뒤 다시 시도하세요."
error.slow-body: "업로드가 너무 오래 걸려 저장하지 못했습니다. 연결 상태를 확인하고 다시 시도하세요."
error.bad-body: "요청을 양식으로 읽을 수 없습니다: {{.Cause}}."
error.too-large: "요청이 제한 크기 {{.Limit}}를 넘어 저장하지 않았습니다."
error.too-large-source: "요청이 제한 크기 {{.Limit}}를 넘어 저장하지 않았습니다. 소스는 {{.LimitKiB}} KiB까지 낼 수 있습니다."

api.missing-field: "multipart 필드 “{{.Name}}”이(가) 없습니다."
api.unknown-problem: "그런 문제가 없습니다. 제출할 수 있는 문제는 GET /api/v1/problems로 확인하세요."
api.bad-limit: "limit은 1 이상 {{.Max}} 이하의 정수여야 합니다."

data.unreadable: "{{.Path}}을(를) 열 수 없습니다: {{.Cause}}."
data.newer: "{{.Path}}의 형식 버전은 {{.Version}}인데 이 채점기는 {{.Known}}까지만 압니다. 파일은 건드리지 않았습니다. 더 새로운 채점기를 쓰세요."
data.foreign: "{{.Path}}은(는) 채점기의 데이터베이스가 아닙니다. 파일은 건드리지 않았습니다."
data.in-use: "다른 채점기가 이미 {{.Path}}을(를) 쓰고 있습니다. 그 채점기를 멈추거나 --data로 다른 폴더를 고르세요."
data.upgrade-failed: "{{.Path}}을(를) 업그레이드할 수 없습니다: {{.Cause}}. 데이터는 그대로입니다."
data.upgrade-in-use: "이전 버전의 judge가 아직 {{.Path}}에서 실행 중입니다. 데이터를 업그레이드할 수 있도록 먼저 중지하세요."
data.missing: "{{.Path}}에 채점기 데이터가 없습니다. --data로 올바른 폴더를 지정하세요."

too-long.name: "이름은 {{.Limit}}자까지 쓸 수 있습니다."
too-long.note: "메모나 사유는 {{.Limit}}자까지 쓸 수 있습니다."

account.password-length: "비밀번호는 {{.Min}}자 이상 {{.Max}}자 이하여야 합니다."
account.deactivated: "비활성화된 계정입니다. 교수자에게 문의하세요."
account.throttled: "이 계정의 비밀번호를 너무 여러 번 틀렸습니다. 1분 뒤에 다시 시도하세요."
account.wrong-password: "아이디 또는 비밀번호가 맞지 않습니다."
account.wrong-current-password: "현재 비밀번호가 맞지 않습니다."
account.bad-name: "아이디는 글자나 숫자로 시작하고, 공백 없이 글자, 숫자, . _ @ + - 로 64자까지 쓸 수 있습니다."
account.name-taken: "“{{.Name}}” 아이디는 이미 쓰이고 있습니다. 다른 아이디를 고르거나, 본인 계정이라면 로그인하세요."
account.setup-used: "더 이상 쓸 수 없는 설정 링크입니다. 강좌가 이미 있다면 로그인하고, 없다면 채점기를 마지막으로 시작할 때 출력된 링크를 쓰세요."
account.joining-closed: "가입이 닫혀 있습니다. 교수자에게 명단에 추가해 달라고 요청하세요."
account.wrong-code: "이 수업의 참여 코드가 아닙니다. 교수자에게 확인하세요."
account.bad-role: "역할은 학생, 조교, 교수자 중 하나여야 합니다."
account.unknown: "“{{.Name}}” 계정이 없습니다."
account.too-many-tokens: "토큰은 계정당 {{.Limit}}개까지입니다. 먼저 하나를 폐기하세요."

course.bad-zone: "올바른 시간대가 아닙니다. Asia/Seoul, America/Chicago 같은 이름을 쓰세요."

source.choose-language: "붙여 넣은 소스의 언어를 고르세요."

submit.too-many-pending: "채점을 기다리는 제출이 이미 {{.Limit}}개 있습니다. 결과가 나온 뒤에 다시 제출하세요."

try.too-many-pending: "실행을 기다리는 작업이 이미 {{.Limit}}개 있습니다. 하나가 끝난 뒤에 다시 시도하세요."

generate.bad-seed: "시드는 0 이상의 정수여야 합니다."


tests.nothing-given: "입력을 쓰거나 파일을 고르세요."
tests.none-found: "테스트를 찾지 못했습니다. 입력 파일의 이름은 .in으로 끝나야 합니다."
tests.too-many: "테스트는 문제당 {{.Limit}}개까지입니다."
tests.answer-alone: "이 답 파일과 이름이 같은 입력 파일이 없습니다."
tests.answer-binary: "답 파일 {{.File}}이(가) 텍스트 파일이 아닙니다."
tests.answer-disagrees: "함께 올린 답은 “{{.Supplied}}”인데 기준 풀이의 답은 “{{.Reference}}”입니다."
tests.batch-refused: "테스트 {{.Count}}개가 거부되어 아무것도 저장하지 않았습니다. 이유는 아래에 있습니다."
tests.draft-lost: "미리 본 파일이 더 이상 없습니다. 다시 올려 주세요."
tests.bad-name: "“{{.Name}}”은(는) 테스트 이름으로 쓸 수 없습니다. 이름은 비어 있거나 빗금을 포함할 수 없습니다."
tests.none-left: "문제에는 테스트가 하나 이상 있어야 합니다."
tests.name-twice: "이름이 “{{.Name}}”인 테스트가 둘입니다."
tests.needs-group: "“{{.Name}}” 테스트에 문제의 그룹을 지정하세요."

settings.bad-time: "시간 제한은 {{.Min}}초 이상 {{.Max}}초 이하여야 합니다."
settings.bad-memory: "메모리 제한은 {{.Min}} MiB 이상 {{.Max}} MiB 이하여야 합니다."
settings.bad-output: "출력 제한은 1 MiB 이상 {{.Max}} MiB 이하여야 합니다."
settings.bad-feedback: "틀렸을 때 학생에게 보여 줄 내용을 고르세요."
settings.bad-points: "점수는 0 이상 {{.Max}} 이하의 수여야 합니다."
settings.group-twice: "이름이 “{{.Name}}”인 그룹이 둘입니다."
settings.bad-groups: "그룹은 {{.Limit}}개까지 만들 수 있고, 적어도 하나에는 점수가 있어야 합니다."

rejudge.nothing: "재채점할 제출이 없습니다."
rejudge.decided: "이미 적용했거나 버린 재채점입니다."
rejudge.unfinished: "재채점이 아직 끝나지 않았습니다."

strength.no-examples: "이 채점기에서 실행할 수 있는 예시 프로그램이 없습니다."
strength.nothing-accepted: "아직 정답 처리된 제출이 없어 검증할 것이 없습니다."

zip.too-many: "zip의 항목 수가 제한인 {{.Limit}}개를 넘습니다."
zip.too-deep: "zip의 폴더 깊이가 제한인 {{.Limit}}단계를 넘습니다."
zip.too-large: "zip을 풀면 제한인 {{.LimitGiB}} GiB를 넘습니다."
zip.damaged: "zip이 손상되었거나 불완전합니다({{.Cause}}). 다시 만들어 주세요."
zip.damaged-file: "파일을 풀 수 없습니다({{.Cause}}). 일반 압축 방식으로 zip을 다시 만들어 주세요."
zip.outside: "zip의 {{.Path}} 항목이 폴더 바깥을 가리킵니다."
zip.encrypted: "zip에 암호가 걸려 있습니다. 암호 없이 다시 만들어 주세요."

