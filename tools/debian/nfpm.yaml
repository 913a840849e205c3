# What the package holds. tools/package sets the variables. The data folder is left out, so that dpkg never removes it.
name: judge
version: ${VERSION}
version_schema: none
arch: ${ARCHITECTURE}
maintainer: ${MAINTAINER}
section: education
priority: optional
description: |-
  self-hosted online judge for classrooms
  Students upload solutions, instructors add tests, and a wrong answer explains
  itself with the smallest failing input. Programs are compiled and run in a
  sandbox, in each language whose toolchain is installed.
depends:
  - libc6 (>= ${LIBC})
  - passwd
recommends:
  - ca-certificates
  - gcc
  - g++
  - libc6-dev
  - default-jdk-headless
  - python3
suggests:
  # More languages.
  - pypy3
  - nodejs
  - golang-go
  - rustc
  - dotnet-sdk-10.0 | dotnet-sdk-8.0 | mono-mcs
  - libmono-system-numerics4.0-cil
  - ruby
  - ghc
  - fp-compiler
  - r-base-core
  # Frameworks for unit tests.
  - python3-pytest
  - junit4
  - junit5
  - libassertj-core-java
  - libhamcrest-java
  - libgtest-dev
  - libgmock-dev
  - catch2
  # LaTeX statements and formulas.
  - pandoc
contents:
  - {src: "${STAGE}/judge", dst: /usr/bin/judge, expand: true, file_info: {mode: 0755}}
  - {src: tools/debian/judge.service, dst: /usr/lib/systemd/system/judge.service, file_info: {mode: 0644}}
  - {src: tools/debian/judge.default, dst: /etc/default/judge, type: config|noreplace, file_info: {mode: 0600}}
  - {src: tools/debian/usr.bin.judge, dst: /usr/share/judge/apparmor/usr.bin.judge, file_info: {mode: 0644}}
  - {src: tools/debian/lintian-overrides, dst: /usr/share/lintian/overrides/judge, file_info: {mode: 0644}}
  - {src: "${STAGE}/changelog.gz", dst: /usr/share/doc/judge/changelog.gz, expand: true, file_info: {mode: 0644}}
  - {src: docs/*.md, dst: /usr/share/doc/judge/, file_info: {mode: 0644}}
  - {src: docs/pictures/*.png, dst: /usr/share/doc/judge/pictures/, file_info: {mode: 0644}}
scripts:
  postinstall: tools/debian/postinst
  preremove: tools/debian/prerm
  postremove: tools/debian/postrm
deb:
  triggers:
    # An AppArmor that is installed or upgraded later may need the profile.
    interest_noawait: [/etc/apparmor.d/abi]
