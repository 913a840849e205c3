service.acting: "judge 서비스로서 실행합니다. 데이터는 {{.Path}}에 있습니다."
service.needs-sudo: "judge 서비스의 데이터가 아닙니다. 서비스의 데이터를 다루려면 sudo로 실행하세요."
service.other-folder: "{{.Path}} 폴더를 사용합니다. judge 서비스의 데이터가 아닙니다. 서비스의 데이터를 다루려면 --data {{.Value}} 옵션을 붙이세요."
