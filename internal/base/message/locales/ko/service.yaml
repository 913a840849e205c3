service.acting: "judge 서비스로서 실행합니다. 데이터는 {{.Path}}에 있습니다."
service.needs-sudo: "judge 서비스의 데이터가 아닙니다. 서비스의 데이터를 다루려면 sudo로 실행하세요."
