# shellcheck shell=bash
# Installs whatever the checks need and this machine lacks, and puts it on PATH.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/judge-ci
export PATH="$PATH:$tools/bin:$HOME/.cargo/bin" DEBIAN_FRONTEND=noninteractive
mkdir -p "$tools/bin"

# The linter compiles while the packages download.
linter=
if ! golangci-lint version 2> /dev/null | grep -q 'version 2\.15\.'; then
	GOBIN="$tools/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0 &
	linter=$!
	PATH="$tools/bin:$PATH"
fi

apt-get update -qq
packages=()
need() { command -v "$1" > /dev/null || packages+=("${@:2}"); }
need g++ g++ libc6-dev
need javac default-jdk-headless
need pypy3 pypy3
need node nodejs
need rustc rustc
browser=chromium-headless-shell
apt-cache show $browser > /dev/null 2>&1 || browser=chromium
need $browser $browser fonts-dejavu-core
need shellcheck shellcheck
need pandoc pandoc
need pebble pebble
need openssl openssl
need systemd-analyze systemd
need cpio cpio
need busybox busybox-static
if [ "$(uname -m)" = x86_64 ]; then
	need qemu-system-x86_64 qemu-system-x86
	need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
fi
need npm npm
# The frameworks for unit tests, which bring Python, and the libraries that JUnit's tests commonly use.
for package in python3-pytest junit4 junit5 libassertj-core-java libhamcrest-java libgtest-dev libgmock-dev catch2; do
	dpkg-query -W -f '${Status}' "$package" 2> /dev/null | grep -q 'ok installed' || packages+=("$package")
done
if [ ${#packages[@]} -gt 0 ]; then apt-get install -y -qq --no-install-recommends "${packages[@]}" > /dev/null; fi
# The tests start Python thousands of times, and one from a version manager can take several times as long to start.
mkdir -p "$tools/first"
ln -sf /usr/bin/python3 "$tools/first/python3"
PATH="$tools/first:$PATH"

if [ ! -x "$tools/bin/eslint" ]; then npm install --silent --global --prefix "$tools" eslint@8; fi
# A real OpenID provider, for the test of signing in. Its version 9 does not run on Debian 12's Node 18.
export NODE_PATH=$tools/lib/node_modules${NODE_PATH:+:$NODE_PATH}
provider=8.8.1
if ! grep -qsF "\"version\": \"$provider\"" "$tools/lib/node_modules/oidc-provider/package.json"; then
	npm install --silent --global --prefix "$tools" "oidc-provider@$provider"
fi
# Debian's Kotlin is too old for the programs that students write.
if ! command -v kotlinc > /dev/null; then
	export KOTLIN_HOME=$tools/kotlin
	if [ ! -d "$KOTLIN_HOME" ]; then
		command -v micromamba > /dev/null || { echo "Install kotlinc, or micromamba to fetch it from conda-forge." >&2; exit 1; }
		micromamba create -y -q -p "$KOTLIN_HOME" -c conda-forge --no-deps kotlin
	fi
fi
go mod download
if [ -n "$linter" ]; then wait "$linter"; fi
