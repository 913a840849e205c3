# The frameworks for instructors' unit tests. A row builds on its language's, and its recipe replaces the keys that it
# has. docs/unit-tests.md describes the other keys.

- id: unittest
  name: unittest
  aliases: [pyunit]
  language: python
  runner: [run_unittest.py, judge_case.py]
  recipe:
    # These options keep a solution's sitecustomize.py and usercustomize.py from being run first.
    run: &run_python [$PYTHON, -s, -B, -u, $MAIN]
    environment: &python_environment {PYTHONPATH: "", PYTHONHASHSEED: "0", PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1"}
  self_test:
    case: test_add.py::Add.test_add
    solution: &python_solution {add.py: "def add(a, b): return a + b"}
    tests:
      test_add.py: |
        import unittest
        from add import add
        class Add(unittest.TestCase):
            def test_add(self): self.assertEqual(add(20, 22), 42)

- id: pytest
  name: pytest
  aliases: [py.test]
  language: python
  runner: [run_pytest.py, judge_case.py]
  recipe:
    install: "install pytest (Debian and Ubuntu: apt install python3-pytest; Fedora: dnf install python3-pytest)"
    # The first Python on PATH is often a version manager's, while the distribution's pytest is for the system's.
    tools:
      - variable: PYTHON
        programs: [python3]
        places: [~/.pyenv/shims, ~/.pyenv/versions/3*/bin]
        real: |
          real=$("$FOUND" -c 'import sys; print(getattr(sys, "_base_executable", sys.executable))') &&
          "$real" -I -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("pytest"))' && echo "$real"
    version: '"$PYTHON" -c "import pytest, sys; print(\"pytest\", pytest.__version__, \"on Python\", sys.version.split()[0])"'
    run: *run_python
    environment: *python_environment
  self_test:
    case: test_add.py::test_add
    solution: *python_solution
    tests:
      test_add.py: |
        from add import add
        def test_add(): assert add(20, 22) == 42

- id: junit4
  name: JUnit 4
  language: java
  runner: [RunJUnit4.java, JudgeCase.java]
  folders: &jar_folders [/usr/share/java, /usr/share/java/*]
  expose: &jars [/usr/share/java, /usr/share/maven-repo]
  needs: [junit4.jar|junit.jar, hamcrest.jar|hamcrest-core.jar]
  takes: [assertj-core.jar, byte-buddy.jar]
  own_tests: &junit_tests '(?m)^\s*@(?:org\.junit[\w.]*\.)?(?:Test|ParameterizedTest)\b'
  recipe:
    <<: &junit
      # The solution is compiled without the tests, so that messages about it cannot quote them.
      compile: &compile_junit |
        javac() { "$JAVA_HOME/bin/javac" $JAVAC_OPTIONS -J-Xshare:auto -J-XX:SharedArchiveFile=/cache/javac.jsa $FLAGS -implicit:none -sourcepath "" "$@"; }
        mkdir out/solution out/tests out/lib out/first || exit
        # The tests' own jars go before the machine's, which may be older. Only JUnit's do not, since its parts must match.
        find "$TESTS" -name '*.jar' \( -name 'junit*' -exec cp -t out/lib {} + -o -exec cp -t out/first {} + \)
        [ $# = 0 ] || javac -cp "out/first/*:$LIBRARIES:out/lib/*" -d out/solution "$@" || exit
        javac -nowarn -parameters -cp "out/first/*:$LIBRARIES:out/lib/*:out/solution" -d out/tests "$SOURCE" /source/.judge/JudgeCase.java @/source/.judge/tests.list ||
          { code=$?; echo "$TESTS/" >&2; exit $code; }
        cd "$TESTS" && find . -type f ! -name '*.java' ! -name '*.jar' ! -name '*.class' | while IFS= read -r file; do
          to=/tmp/out/tests/$(echo "$file" | sed -E 's,^(.*/)?(resources|java)/,,') && mkdir -p "${to%/*}" && cp "$file" "$to"
        done
      # The solution comes last, so that it cannot stand in for a class of the framework or the tests.
      run: [$JAVA, $JVM_OPTIONS, $CASE_OPTIONS, -cp, &class_path "/program/first/*:$LIBRARIES:/program/tests:/program/lib/*:/program/solution", $RUNNER]
      cache:
        first: true
        # Class archives, one for the compiler and one for the framework, with what the self-test uses.
        build: |
          "$JAVA_HOME/bin/javac" $JAVAC_OPTIONS -J-XX:DumpLoadedClassList=classes -cp "$LIBRARIES" -d own /source/*.java /source/.judge/*.java @/source/.judge/tests.list &&
          printf %s "$SELF_TEST_CASE" | "$JAVA" -Xshare:off -XX:DumpLoadedClassList=used -ea -cp "$LIBRARIES:own" $RUNNER &&
          cat "$JAVA_HOME/lib/classlist" used | grep -Ev '^(#|judge/|Add|@lambda-proxy (judge|Add))' | sed 's/ id: .*//' | awk '!seen[$0]++' > usual &&
          "$JAVA" -XX:+UseSerialGC -Xshare:dump -XX:SharedClassListFile=usual -XX:SharedArchiveFile=out/java.jsa -cp "$LIBRARIES" > /dev/null &&
          "$JAVA" -XX:+UseSerialGC -Xshare:dump -XX:SharedClassListFile=classes -XX:SharedArchiveFile=out/javac.jsa > /dev/null
        compile: *compile_junit
        run: [$JAVA, $JVM_OPTIONS, $CASE_OPTIONS, "-XX:SharedArchiveFile=/cache/java.jsa", -cp, *class_path, $RUNNER]
        unusable: '/cache|A fatal error has been detected|shared archive'
    install: "install a JDK and JUnit 4 (Debian and Ubuntu: apt install default-jdk-headless junit4 libassertj-core-java)"
    variables: {RUNNER: judge.runner.RunJUnit4, CASE_OPTIONS: &case_options -ea -XX:TieredStopAtLevel=1}
  self_test:
    case: AddTest#adds
    solution: &java_solution {Add.java: "class Add { static int add(int a, int b) { return a + b; } }"}
    tests:
      AddTest.java: |
        public class AddTest {
            @org.junit.Test public void adds() { org.junit.Assert.assertEquals(42, Add.add(20, 22)); }
        }

- id: junit5
  name: JUnit 5
  aliases: [junit, jupiter, junit-jupiter]
  language: java
  runner: [RunJUnit5.java, JudgeCase.java]
  folders: *jar_folders
  expose: *jars
  needs:
    - junit-jupiter-api.jar
    - junit-jupiter-engine.jar
    - junit-jupiter-params.jar
    - junit-platform-commons.jar
    - junit-platform-engine.jar
    - junit-platform-launcher.jar
    - opentest4j.jar
  takes:
    - apiguardian-api.jar|apiguardian.jar
    - univocity-parsers.jar
    - junit-vintage-engine.jar
    - junit4.jar|junit.jar
    - hamcrest.jar
    - assertj-core.jar
    - byte-buddy.jar
  own_tests: *junit_tests
  recipe:
    <<: *junit
    install: "install a JDK and JUnit 5 (Debian and Ubuntu: apt install default-jdk-headless junit5 libassertj-core-java)"
    variables: {RUNNER: judge.runner.RunJUnit5, CASE_OPTIONS: *case_options}
  self_test:
    case: AddTest#adds
    solution: *java_solution
    tests:
      AddTest.java: |
        class AddTest {
            @org.junit.jupiter.api.Test void adds() throws Exception {
                org.junit.jupiter.api.Assertions.assertEquals(42, Add.add(20, 22));
                // This loads what most tests use of AssertJ, for the archive.
                try {
                    Class.forName("org.assertj.core.api.Assertions").getMethod("assertThat", int.class).invoke(null, 42);
                } catch (ClassNotFoundException absent) {
                }
            }
            @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.CsvSource("20, 22")
            void adds(int a, int b) { org.junit.jupiter.api.Assertions.assertEquals(42, Add.add(a, b)); }
        }

- id: googletest
  name: GoogleTest
  aliases: [gtest, gmock]
  language: cpp
  runner: [run_googletest.cpp, googletest.h, judge_case.h]
  folders: &native_folders [/usr/include, /usr/lib/*-linux-gnu, /usr/lib64, /usr/lib]
  needs: [gtest/gtest.h, libgtest.a|libgtest.so]
  takes: [libgmock.a|libgmock.so]
  own_tests: '(?m)^\s*(?:TEST|TEST_F|TEST_P|TYPED_TEST)\s*\('
  provides: '^(?:.*/)?(?:gtest|gmock)/|^(?:.*/)?(?:gtest|gmock)(?:-all|_main)?\.(?:h|cc)$'
  recipe:
    <<: &native
      compile_seconds: 90
      compile_memory_mib: 2048
      # The solution is compiled without the tests, so that messages about it cannot quote them. The first definition of a
      # name wins, so the runner's main stands, and several files of tests may include one file of the solution.
      compile: &compile_native |
        compile() { "$CXX" -pipe $FLAGS $CHECKS -Wl,--allow-multiple-definition "$@"; }
        compile -r -nostdlib -o solution.o "$@" -x c++ /dev/null || exit
        for word; do shift; case $word in -*) set -- "$@" "$word" ;; esac; done
        runner=/cache/runner.o prelude=/cache/$PRELUDE
        [ -f $runner ] || runner=$SOURCE prelude=/source/.judge/$PRELUDE
        [ -f /cache/runner.o ] || { compile -O0 -c -o runner.o "$SOURCE" && runner=runner.o; } || exit
        compile -O0 -w -fno-diagnostics-show-caret -fmax-errors=20 -include $prelude -o out/main "$@" $runner @/source/.judge/tests.list solution.o \
          -Wl,--start-group $(echo "$LIBRARIES" | tr : '\n' | grep -E '\.(a|so)$') -Wl,--end-group -pthread || { code=$?; echo "$TESTS/" >&2; exit $code; }
      cache:
        first: true
        build: |
          "$CXX" -pipe $FLAGS -O0 -c -o out/runner.o "$SOURCE" && cp "/source/.judge/$PRELUDE" out/ &&
          "$CXX" -pipe $FLAGS -O0 -w -pthread -x c++-header -o "out/$PRELUDE.gch" "out/$PRELUDE"
        compile: *compile_native
        unusable: 'PCH|precompiled|internal compiler error'
      second_build:
        checks: the address and undefined-behaviour sanitizers
        after: [RE]
        # The library's debug mode would change its types, which the framework was built without.
        variables:
          CHECKS: >-
            -O0 -g1 -w -fno-pie -no-pie -U_FORTIFY_SOURCE -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined
            -fno-sanitize=vptr,alignment,nonnull-attribute -fno-sanitize-recover=all -fsanitize-recover=signed-integer-overflow,shift,vla-bound
    install: "install g++ and GoogleTest (Debian and Ubuntu: apt install g++ libgtest-dev libgmock-dev)"
    variables: {PRELUDE: googletest.h}
  self_test:
    case: Add.Adds
    solution: &cpp_solution {add.cpp: "int add(int a, int b) { return a + b; }"}
    tests:
      add_test.cpp: |
        int add(int, int);
        TEST(Add, Adds) { EXPECT_EQ(add(20, 22), 42); }

- id: catch2
  name: Catch2
  aliases: [catch]
  language: cpp
  runner: [run_catch2.cpp, catch2.h, judge_case.h]
  folders: *native_folders
  needs: [catch2/catch_all.hpp|catch2/catch.hpp]
  takes: [libCatch2.a|libCatch2.so]
  own_tests: '(?m)^\s*(?:TEST_CASE|TEST_CASE_METHOD|TEMPLATE_TEST_CASE|SCENARIO)\s*\('
  provides: '^(?:.*/)?(?:catch2/|catch(?:_amalgamated)?\.(?:hpp|cpp|h)$)'
  recipe:
    <<: *native
    install: "install g++ and Catch2 (Debian and Ubuntu: apt install g++ catch2, or libcatch2-dev where that exists)"
    variables: {PRELUDE: catch2.h}
  self_test:
    case: adds
    solution: *cpp_solution
    tests:
      add_test.cpp: |
        int add(int, int);
        TEST_CASE("adds") { REQUIRE(add(20, 22) == 42); }
