nav.skip: "본문으로 건너뛰기"
nav.previewing: "학생에게 보이는 화면입니다. 여기서 낸 제출은 통계에 들어가지 않습니다."
nav.end-preview: "미리 보기 끝내기"
nav.main: "주 메뉴"
nav.problems: "문제"
nav.submissions: "제출"
nav.people: "구성원"
nav.status: "상태"
nav.preview: "학생 화면 미리 보기"
nav.log: "변경 기록"
nav.sign-out: "로그아웃"

board.picture: "격자판입니다. 숫자는 그 번호 플레이어의 성이고, 가위표가 있는 칸은 벽입니다."

replay.label: "다시 보기. 왼쪽과 오른쪽 화살표 키로 차례를 넘깁니다."
replay.back: "이전"
replay.next: "다음"
replay.pause: "멈춤"
replay.play: "재생"
replay.turn: "차례"
replay.key: "동그라미는 처음부터 있던 성입니다. 테두리가 굵은 칸은 이번 차례에 차지한 칸이고, 작은 숫자는 거리입니다."

example.endings: "게임이 끝난 모습"
example.right: "규칙대로라면"
example.mistaken: "이 실수를 하면"
example.differs: "점선 테두리는 결과가 달라지는 칸입니다."
example.turns: "규칙에 따른 차례별 진행"

paint.open: "격자판 그리기"
paint.unreadable: "입력한 글이 30 × 30 이하의 격자판이 아닙니다. 그리기를 시작하면 새 격자판으로 바뀝니다."
paint.rows: "행"
paint.cols: "열"
paint.brush: "붓"
paint.empty: "빈칸"
paint.wall: "벽"
paint.cell: "%r행 %c열"
paint.keys: "클릭하거나 끌어서 그립니다. 키보드로는 화살표 키로 이동한 뒤 숫자, #, 마침표를 입력하세요."

verdict.waiting: "채점 대기"

stale.why: "이 결과가 나온 뒤에 문제의 테스트나 제한이 바뀌었습니다."
stale.tag: "이전 버전"

excerpt.nothing: "없음"
excerpt.cut: "앞부분만 표시합니다."

copy.done: "복사됨"
copy.do: "복사"

pane.input: "입력"
pane.expected: "정답"
pane.got: "프로그램의 출력"
pane.stderr: "표준 오류"
pane.compiler: "컴파일러 메시지"

tab.all: "이 문제"
tab.statement: "문제"
tab.try: "내 입력으로 실행"
tab.class: "학급 현황"
tab.tests: "테스트"
tab.strength: "테스트 점검"
tab.settings: "설정"

editor.file: "소스 파일"
editor.language: "언어"
editor.by-name: "파일 이름으로 판단"
editor.paste: "또는 소스 붙여 넣기"

field.full-name: "이름"
field.user-name: "아이디"
field.new-password: "새 비밀번호"
field.password-hint: "8자 이상 입력하세요."

joining.link: "학생은 이 링크나 참여 코드로 가입합니다:"
joining.local: "이 주소는 이 컴퓨터에서만 열립니다. 학생들이 접속하게 하려면 --addr :8080 옵션(패키지에서는 /etc/default/judge의 JUDGE_ADDR=:8080)으로 시작한 뒤, 컴퓨터의 네트워크 주소로 이 페이지를 여세요."
joining.closed: "가입이 닫혀 있습니다. 참여 코드로는 계정을 만들 수 없습니다."

why.searching: "무엇이 잘못됐는지 보여 주는 작은 입력을 찾고 있습니다…"
why.likely: "의심되는 실수"
why.smallest: "찾아낸 가장 작은 반례"
why.failing: "반례"
why.from-hidden: "비공개 테스트를 줄여서 만든 입력입니다. 학생에게는 보이지 않습니다."
why.too-big: "너무 커서 그릴 수 없습니다."
why.load: "‘내 입력으로 실행’에서 열기"
why.download: "입력 내려받기"
why.add: "테스트로 추가"
why.effort: "{{.Runs}}번 실행하여 {{.Millis}} ms 만에 찾았습니다."

growth.title: "제한을 넘는 입력"
growth.chart: "아래 표의 그래프"
growth.limit: "제한"
growth.key: "실선은 이 프로그램이고, 가위표는 제한에 걸려 중단된 실행입니다."
growth.reference-key: "점선은 기준 풀이입니다."
growth.figures: "측정값"

col.time: "시간"
col.memory: "메모리"

growth.reference: "기준 풀이"

col.result: "결과"

error.title: "요청을 처리하지 못했습니다"
error.home: "처음 화면으로"

setup.title: "강좌 만들기"
setup.intro: "교수자 계정을 만듭니다. 이 링크는 한 번만 쓸 수 있습니다."

field.course: "강좌 이름"
field.zone: "시간대"
field.zone-hint: "예: Asia/Seoul. 시각과 마감은 이 시간대로 표시됩니다."

setup.do: "강좌 만들기"

join.title: "수업 참여"
join.code: "참여 코드"
join.code-hint: "교수자에게 받은 코드입니다."
join.do: "계정 만들기"
join.have: "이미 계정이 있습니다"

signin.title: "로그인"
signin.setup: "아직 교수자 계정이 없습니다. 채점기를 시작할 때 출력된 일회용 링크를 여세요."

field.password: "비밀번호"

signin.join: "처음이신가요? 참여 코드로 가입하기"
signin.forgot: "비밀번호를 잊었다면 교수자에게 재설정을 요청하세요."

me.title: "내 계정"
me.password: "비밀번호 변경"
me.current: "현재 비밀번호"
me.change: "비밀번호 바꾸기"
me.tokens: "API 토큰"
me.token-once: "지금 토큰을 복사해 두세요. 다시 볼 수 없습니다."
me.token: "토큰"
me.tokens-intro: "토큰이 있으면 스크립트나 터미널에서 내 계정을 쓸 수 있습니다:"
me.label: "용도"

col.created: "만든 때"

me.revoke: "폐기"
me.revoke-all: "{{.Count}}개 모두 폐기"
me.revoke-too: "API 토큰 {{.Count}}개도 폐기(폐기하지 않으면 계속 쓸 수 있음)"
me.tokens-live: "API 토큰 {{.Count}}개는 계속 쓸 수 있습니다. 다른 사람이 비밀번호를 알았을 수 있다면 토큰도 폐기하세요."
user.tokens-live: "{{.Name}}의 API 토큰 {{.Count}}개는 계속 쓸 수 있습니다. 폐기하려면 --revoke-tokens를 붙여 다시 실행하세요."
user.tokens-revoked: "API 토큰 {{.Count}}개를 폐기했습니다."
me.new-token: "토큰 만들기"

home.untried: "아직 제출하지 않음"
home.none: "아직 공개된 문제가 없습니다. 교수자가 문제를 공지하면 다시 확인하세요."
home.invite: "학생 초대"

problem.turn: "한 차례의 진행"
problem.sample: "예제 {{.Number}}"
problem.groups: "배점"
problem.groups-intro: "그룹의 테스트를 모두 통과해야 그 그룹의 점수를 받습니다."

col.group: "그룹"
col.points: "점수"

problem.limits: "언어와 제한"
problem.limits-intro: "표준 입력을 읽고 표준 출력에 쓰세요. 테스트마다 메모리는 {{.MemoryMiB}} MiB, 출력은 {{.OutputMiB}} MiB까지 쓸 수 있습니다."
problem.version: "버전과 옵션"
problem.submit: "풀이 제출"
problem.do-submit: "제출하기"
problem.size: "파일 하나, 256 KiB까지."
problem.recent: "나의 최근 제출"

try.same: "이 입력에서는 출력이 맞습니다"
try.ended: "프로그램이 정상적으로 끝났습니다"
try.failed: "채점기가 프로그램을 실행하지 못했습니다. 잠시 뒤 다시 시도하세요."

live.place: "대기 중입니다. 대기열 {{.Place}}번째…"
live.wait-moment: "몇 초 더 걸릴 것 같습니다."
live.wait-seconds: "약 {{.Seconds}}초 더 걸릴 것 같습니다."
live.wait-minutes: "약 {{.Count}}분 더 걸릴 것 같습니다."
live.wait-or-more-seconds: "약 {{.Seconds}}초 더 걸릴 것 같습니다. 제출이 계속 몰리면 더 늦어질 수 있습니다."
live.wait-or-more-minutes: "약 {{.Count}}분 더 걸릴 것 같습니다. 제출이 계속 몰리면 더 늦어질 수 있습니다."
live.overtaking: "채점이 더 빨리 끝나는 프로그램이 먼저 채점될 수 있습니다."

try.running: "실행 중…"
try.again: "다시 실행"
try.intro: "직접 만든 입력으로 프로그램을 실행해 봅니다. 제출로 세지 않습니다."
try.do: "실행"
try.submit: "이 프로그램을 제출하기"

submission.title: "제출"

live.testing: "테스트 실행 중…"
live.compiling: "컴파일 중…"

submission.passed: "테스트 {{.Count}}개를 모두 통과했습니다."
submission.not-compiled: "컴파일되지 않아 테스트를 실행하지 못했습니다."
submission.judge-error: "프로그램이 아니라 채점기에 문제가 생겼습니다. 불이익은 없으며 교수자가 확인할 수 있습니다."
submission.failed-sample: "테스트 {{.Total}}개 중 {{.Number}}번(예제)에서 실패했습니다."
submission.failed-hidden: "테스트 {{.Total}}개 중 {{.Number}}번(비공개)에서 실패했습니다."
submission.score: "100점 만점에 {{.Score}}점"
submission.peak: "테스트당 {{.Millis}} ms, {{.Memory}} 이하"

status.retry: "다시 시도"

submission.rejudged: "이 제출은 재채점되었습니다. 이전 결과: {{.Verdict}}, {{.Score}}점."
submission.reason: "교수자가 밝힌 사유: {{.Reason}}"
submission.no-reason: "교수자가 사유를 적지 않았습니다."
submission.past: "문제의 {{.Version}}번째 버전으로 채점한 이전 결과입니다."
submission.current: "현재 결과 보기"
submission.stands: "교수자가 재채점하기 전까지는 이 결과가 유효합니다."
submission.warnings: "컴파일러 경고가 있습니다"
submission.not-run: "실행 안 함"
submission.test: "테스트 {{.Number}}"
submission.each: "테스트별 시간과 메모리"
submission.hidden-figures: "비공개 테스트는 결과만 표시합니다."

col.test: "테스트"

submission.hidden: "비공개"
submission.stopped: "중단됨"
submission.source: "소스"

do.download: "내려받기"

submission.edit: "고쳐서 다시 제출"

rejudge.this: "이 제출 재채점"

submission.compare-with: "다른 제출과 비교"
submission.compare: "비교"
submission.history: "채점 이력"

col.when: "시각"
col.version: "버전"
col.score: "점수"
col.reason: "사유"

diff.title: "달라진 부분"
diff.same: "두 소스가 같습니다."

col.person: "제출자"

filter.all: "전체"

col.problem: "문제"

filter.do: "검색"

col.mistake: "실수"

filter.none: "조건에 맞는 제출이 없습니다."
filter.clear: "전체 보기"

submissions.none: "아직 제출이 없습니다."
submissions.hidden: "내 제출 {{.Count}}개는 지금 공개되지 않은 문제에 낸 것입니다. 그대로 보관되며, 문제가 공개되면 다시 표시됩니다."
submissions.start: "문제 고르기"

do.older: "이전 항목"

rejudge.start: "재채점…"

submission.stopped-after: "제한 시간 {{.Seconds}}초를 넘어 중단되었습니다."

status.own: "서버 자신의 언어"
