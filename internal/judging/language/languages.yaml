# The built-in languages. docs/languages.md describes every key.
# Give a new one "yields: true", so that projects and operators' files keep the meaning that they had without it.

- id: c
  name: C
  extensions: [.c]
  headers: [.h]
  # With -I, a student's own string.h would stand in for the library's.
  header_option: -idirafter
  time_factor: 1
  install: "install gcc (Debian and Ubuntu: apt install gcc libc6-dev)"
  tools:
    - &gcc {variable: CC, programs: [gcc, cc], parts: ["*-linux-gnu"]}
  version: '"$CC" --version | sed "s/^[^ ]*-linux-gnu-//"'
  source: main.c
  flags: -std=gnu17 -O2 -DONLINE_JUDGE -lm
  compile: '"$CC" -pipe -o out/main "$SOURCE" "$@" $FLAGS'
  # With these the compiler and the linker take their memory in large pages. What they build is the same.
  variables: &large_pages {GLIBC_TUNABLES: "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=8388608"}
  failure_codes: [4]
  run: [/program/main]
  opens_file: '\bf(?:re)?open\s*\(\s*"([^"]+)"\s*,\s*"r'
  writes_file: '\bf(?:re)?open\s*\(\s*"([^"]+)"\s*,\s*"[wa]\w*"\s*(?:\)|,\s*stdout)'
  line_comment: //
  advice: {main: int main(void), exit: "int main(void) { …; return 0; }", flush: fflush(stdout)}
  second_build:
    checks: &sanitizers the address and undefined-behaviour sanitizers
    install: &install_sanitizers "install gcc's libasan and libubsan (Debian and Ubuntu: apt install --reinstall gcc libubsan1 'libasan?'; Fedora: dnf install libasan libubsan)"
    compile: '"$CC" -pipe -o out/main "$SOURCE" "$@" $FLAGS $CHECKS'
    variables: &sanitizer_flags
      # A program goes on after bad arithmetic, which is often harmless, so that the cause of a later crash is still found.
      # Without -no-pie, the sanitizers of gcc 13 and earlier crash at random where the kernel has 32 bits of ASLR entropy.
      CHECKS: >-
        -O0 -g1 -w -fno-pie -no-pie -U_FORTIFY_SOURCE -D_GLIBCXX_DEBUG -fsanitize=address,undefined,float-cast-overflow
        -fno-sanitize=vptr,alignment,nonnull-attribute -fno-sanitize-recover=all
        -fsanitize-recover=signed-integer-overflow,shift,float-cast-overflow,vla-bound
    # The stack must end before the memory does, or endless recursion would be killed with no report.
    run: &with_half_stack [/bin/sh, -c, "ulimit -S -s $STACK_KIB 2> /dev/null; exec /program/main"]
    # Frames have a form of their own, so that a report that a program prints is not taken for a real one.
    environment: &sanitizer_options
      ASAN_OPTIONS: >-
        detect_leaks=0 handle_abort=1 handle_sigill=1 allocator_may_return_null=1 alloc_dealloc_mismatch=0 new_delete_type_mismatch=0
        detect_odr_violation=0 detect_stack_use_after_return=0 quarantine_size_mb=32 print_legend=0 stack_trace_format='@ %s:%l'
      UBSAN_OPTIONS: print_stacktrace=1 stack_trace_format='@ %s:%l'
    unset: {variables: true, results: true}
    trace: &sanitizer_trace
      report: "(?m)(?:\
        runtime error: (?P<error>(?:\
        (?P<survived>signed integer overflow|negation of|shift exponent|left shift|\\S+ is outside the range)|\
        (?P<harmless>variable length array .* value 0)|(?P<doomed>variable length array|division of)\
        )?.*)\\n(?:[^@\\n].*\\n){0,4}|\
        (?:^Error: (?P<error>(?:.+\\n)+)(?:\\n?(?:Objects| ).*\\n)*|(?P<error>(?:terminate called|Assertion [`']).*\\n(?:  what.*\\n)?))\
        AddressSanitizer:DEADLYSIGNAL\\n=+\\n.*ABRT.*\\n|\
        ERROR: AddressSanitizer: (?P<error>out of memory|(?:attempting )?[\\w-]+).*\\n(?:[^@\\n].*\\n){0,4}\
        )(?P<frames>(?:@ .*\\n)+)(?:\\n.* is located .*)?"
      frame: '(?m)^@ (?P<file>/.*):(?P<line>\d+)$'
      renumbers: '(?m)^\s*#\s*(?:line\b|\d)'
      kinds:
        - {say: line.overflow-int, match: "^signed integer overflow: (?P<Expression>.*) cannot be represented in type 'int'"}
        - {say: line.overflow, match: "^signed integer overflow: (?P<Expression>.*) cannot be represented in type '(?P<Type>[^']*)'"}
        - {say: line.overflow-negation, match: "^(?:negation|division) of (?P<Value>\\S+) (?:by -1 )?cannot be represented in type '(?P<Type>[^']*)'"}
        - {say: line.overflow, match: "^(?P<Expression>\\S+) is outside the range of representable values of type '(?P<Type>[^']*)'"}
        - {say: line.shift, match: '^shift exponent (?P<Places>\d+) is too large for (?P<Bits>\d+)-bit'}
        - {say: line.shift-overflow, match: "^left shift of (?P<Value>\\d+) by (?P<Places>\\d+) places cannot be represented in type '(?P<Type>[^']*)'"}
        - {say: line.shift-of-negative, match: '^left shift of negative value (?P<Value>\S+)'}
        - {say: line.shift-negative, match: '^shift exponent \S+ is negative'}
        - {say: line.division, match: '^(?:division by zero|FPE)'}
        - {say: line.index, match: "^index (?P<Index>\\S+) out of bounds for type '[^\\[]*\\[(?P<Size>\\d+)\\]"}
        - {say: line.index-only, match: '^index (?P<Index>\S+) out of bounds'}
        - {say: line.index, match: '^attempt to subscript container with out-of-bounds\s+index\s+(?P<Index>-?\d+),\s+but\s+container\s+only\s+holds\s+(?P<Size>\d+)'}
        - {say: line.index, match: '^terminate.*\n.*\(which is (?P<Index>\d{1,18})\) >=? \S+ \(which is (?P<Size>\d+)\)'}
        - {say: line.index-negative, match: '^terminate.*\n.*\(which is \d{19,}\) >'}
        - {say: line.index-unknown, match: "^Assertion '__(?:n|pos) <=? (?:this->)?size\\(\\)'"}
        - {say: line.array-size, match: '^variable length array bound evaluates to non-positive value (?P<Size>\S+)'}
        - {say: line.empty, match: "^(?:attempt to access an element in an empty|Assertion '!(?:this->)?empty\\(\\)')"}
        - {say: line.end-iterator, match: '^attempt to dereference a past-the-end'}
        - {say: line.stale-iterator, match: '^attempt to \w+ (?:from )?a singular'}
        - {say: line.comparison, match: "^comparison doesn't meet irreflexive"}
        - {say: line.unsorted, match: '^elements in iterator range[^.]*not\s+(?:partitioned|sorted)'}
        - {say: line.error, match: '^(?P<Message>(?:attempt|function requires)[^.]*\.)\n'}
        - {say: line.null-pointer, match: '^(?:.* null pointer|SEGV.*\n(?:.*\n)?.*zero page)'}
        - {say: line.no-return, match: '^execution reached the end of a value-returning function'}
        - {say: line.assert-that, match: "^Assertion `(?P<Condition>.*)' failed"}
        - {say: line.missing-key-unknown, match: '^terminate.*\n.*(?:map|_Map_base)::at'}
        - {say: line.not-number-unknown, match: '^terminate.*invalid_argument.*\n.* sto[a-z]+\n'}
        - {say: line.huge-allocation, match: '^(?:terminate.*std::(?:bad_alloc|length_error|bad_array_new_length)|requested|allocation-size|allocator|out.of.memory|calloc)'}
        - {say: line.exception-saying, match: "^terminate called after throwing an instance of '(?P<Type>.*)'\\n  what\\(\\): +(?P<Message>.+)"}
        - {say: line.exception, match: "^terminate called after throwing an instance of '(?P<Type>.*)'"}
        - {say: line.freed, match: '^heap-use-after-free'}
        - {say: line.freed-twice, match: '^attempting double-free'}
        - {say: line.bad-free, match: '^attempting free'}
        - {say: line.out-of-scope, match: '^stack-use-after'}
        - {say: line.past-block, match: '(?s)^heap-buffer-overflow.* is located \d+ bytes (?:to the right of|after) (?P<Bytes>\d+)-byte'}
        - {say: line.outside-array, match: '^(?:[\w-]+-buffer-(?:over|under)flow|.* with insufficient space)'}
        - {say: line.recursion, match: '^stack-overflow'}
        - {say: line.bad-address, match: '^(?:SEGV|BUS|unknown-crash)'}
        - {say: line.aborted, match: '^ABRT'}
    self_test: &uses_freed_memory |
      #include <stdlib.h>
      int main(void) { int *p = (int *)malloc(4); free(p); return *p; }
  self_test: |
    #include <stdio.h>
    int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }

- id: cpp
  name: C++
  extensions: [.cpp, .cc, .cxx, .c++]
  headers: [.h, .hh, .hpp, .hxx, .tpp, .inl]
  header_option: -idirafter
  time_factor: 1
  install: "install g++ (Debian and Ubuntu: apt install g++)"
  tools:
    - {variable: CXX, programs: [g++, c++], parts: ["*-linux-gnu"]}
  version: '"$CXX" --version | sed "s/^[^ ]*-linux-gnu-//"'
  source: main.cpp
  flags: -std=gnu++20 -O2 -DONLINE_JUDGE
  compile: '"$CXX" -pipe $FLAGS -o out/main "$SOURCE" "$@"'
  variables: *large_pages
  failure_codes: [4]
  run: [/program/main]
  cache:
    # A precompiled header is used only by a source that includes it first, so name look-up never changes.
    build: |
      mkdir out/bits && echo '#include <bits/stdc++.h>' > all.h &&
      "$CXX" -pipe $FLAGS -x c++-header -o out/bits/stdc++.h.gch all.h &&
      echo '#include <iostream>' > io.h && "$CXX" -pipe $FLAGS -x c++-header -o out/iostream.gch io.h
    compile: '"$CXX" -pipe $FLAGS -I/cache -o out/main "$SOURCE" "$@"'
    unusable: '/cache|PCH|precompiled|internal compiler error'
  exception: "throwing an instance of '([^']+)'"
  out_of_memory: "instance of 'std::bad_alloc'"
  opens_file: '(?:\bf(?:re)?open\s*\(\s*"([^"]+)"\s*,\s*"r|\bifstream\s+\w+\s*[({]\s*"([^"]+)"|\b\w*in\w*\.open\s*\(\s*"([^"]+)"|\.open\s*\(\s*"([^"]*in[^"]*)")'
  writes_file: '\bf(?:re)?open\s*\(\s*"([^"]+)"\s*,\s*"[wa]\w*"\s*(?:\)|,\s*stdout)|\bofstream\s+\w+\s*[({]\s*"([^"]+)"|\b\w*out\w*\.open\s*\(\s*"([^"]+)"|\.open\s*\(\s*"([^"]*out[^"]*)"'
  line_comment: //
  advice: {main: int main(), exit: "int main() { …; return 0; }", flush: "std::cout << std::flush"}
  second_build:
    checks: *sanitizers
    install: *install_sanitizers
    compile: '"$CXX" -pipe $FLAGS $CHECKS -o out/main "$SOURCE" "$@"'
    cache:
      build: |
        mkdir out/bits && echo '#include <bits/stdc++.h>' > all.h &&
        "$CXX" -pipe $FLAGS $CHECKS -c -x c++-header -o out/bits/stdc++.h.gch all.h
      compile: '"$CXX" -pipe $FLAGS $CHECKS -I/cache -o out/main "$SOURCE" "$@"'
      unusable: '/cache|PCH|precompiled|internal compiler error'
    variables: *sanitizer_flags
    run: *with_half_stack
    environment: *sanitizer_options
    # In C++ the sanitizers themselves notice a function that does not return its result.
    unset: {variables: true}
    trace: *sanitizer_trace
    self_test: *uses_freed_memory
  self_test: |
    #include <iostream>
    int main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\n'; }

- id: java
  name: Java
  extensions: [.java]
  time_factor: 2
  install: "install a JDK (Debian and Ubuntu: apt install default-jdk-headless)"
  tools:
    - &jdk
      variable: JAVA
      programs: [javac]
      places: [$JAVA_HOME/bin, ~/.sdkman/candidates/java/current/bin, /usr/lib/jvm/*/bin, ~/.jdks/*/bin]
      real: |
        echo "$("$FOUND" -J-XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p')/bin/java"
      parts: [conf, release]
      expose: [/etc/java*, /etc/crypto-policies]
  version: '"$JAVA" -version 2>&1'
  source: Main.java
  dialect: java
  flags: -encoding UTF-8
  compile: '"$JAVA_HOME/bin/javac" $JAVAC_OPTIONS $FLAGS -d out "$SOURCE" "$@"'
  failure_codes: [3, 4]
  resident: |
    exec "$JAVA" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError -Xss64m -Xms32m -Xmx256m -Xlog:disable \
      "$SOURCE" -proc:none -XDstringConcat=inline $FLAGS
  run: [$JAVA, $JVM_OPTIONS, -cp, /program, $MAIN_CLASS]
  series:
    <<: &jvm_series
      runner: Series.java
      build: '"$JAVA_HOME/bin/javac" $JAVAC_OPTIONS -d out "$SOURCE"'
    run: [$JAVA, $JVM_OPTIONS, "-XX:SharedArchiveFile=/cache/java.jsa", -cp, /series, judge.Series, $MAIN_CLASS]
  variables: &jvm
    JAVAC_OPTIONS: -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m -J-Xmx768m -J-Xlog:disable -proc:none -XDstringConcat=inline
    # With reserved pages, reporting a stack overflow takes several times the stack in memory.
    # G1 would start sooner on Java 17, but takes up to three times the CPU time where objects come and go.
    # Moving the class archive to a random address takes a tenth of a start. Java 11 does not know that option.
    JVM_OPTIONS: >-
      -XX:+UseSerialGC -XX:+UseTransparentHugePages -XX:-UsePerfData -XX:ActiveProcessorCount=2 -XX:StackReservedPages=0 -Xlog:disable -DONLINE_JUDGE=true
      -Xms${HALF_HEAP_MIB}m -Xmx${HEAP_MIB}m -Xmn${YOUNG_MIB}m -Xss${STACK_MIB}m
      -XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0
  cache:
    # Class archives, one for the compiler and one for programs, with what the self-test uses.
    build: |
      "$JAVA_HOME/bin/javac" $JAVAC_OPTIONS -J-XX:DumpLoadedClassList=classes -d . "$SOURCE" &&
      echo 20 22 | "$JAVA" -Xshare:off -XX:DumpLoadedClassList=used Main &&
      cat "$JAVA_HOME/lib/classlist" used | grep -E '^(@|java|jdk|sun)' | sed 's/ id: .*//' | awk '!seen[$0]++' > usual &&
      "$JAVA" -XX:+UseSerialGC -Xshare:dump -XX:SharedClassListFile=usual -XX:SharedArchiveFile=out/java.jsa &&
      "$JAVA" -XX:+UseSerialGC -Xshare:dump -XX:SharedClassListFile=classes -XX:SharedArchiveFile=out/javac.jsa
    compile: '"$JAVA_HOME/bin/javac" $JAVAC_OPTIONS -J-XX:SharedArchiveFile=/cache/javac.jsa $FLAGS -d out "$SOURCE" "$@"'
    run: [$JAVA, $JVM_OPTIONS, "-XX:SharedArchiveFile=/cache/java.jsa", -cp, /program, $MAIN_CLASS]
    unusable: '/cache|A fatal error has been detected|shared archive'
  exception: &jvm_exception 'Exception in thread "[^"]*" (?:[a-z0-9_]+\.)*([^\s:]+)'
  out_of_memory: &jvm_out_of_memory 'java\.lang\.OutOfMemoryError(?:: (?:Java heap|GC overhead|Requested array|Cannot reserve)| thrown from the Uncaught)'
  thread_crash: &jvm_thread_crash 'Exception in thread "|thrown from the UncaughtExceptionHandler'
  trace: &jvm_trace
    # A message may go on for a few lines, but not into a "Caused by".
    report: '(?m)(?:(?P<opening>Exception in thread )".*?" |^(?P<cause>Caused by: ))(?:[a-z0-9_]+\.)*(?P<error>.*)\n(?:(?:[^\tC\n]|C[^a]).*\n){0,5}?(?P<frames>(?:\t.*\n)+)'
    # The frames of Java's own classes name their module, before a slash.
    frame: '(?m)^\tat [^/(\n]+\((?P<file>[^:()\n]+):(?P<line>\d+)\)'
    kinds:
      - {say: line.index, match: '^\w*IndexOutOfBoundsException: [Ii]ndex:? (?P<Index>-?\d+)(?: out of bounds for length|, Size:|, ?length) (?P<Size>\d+)'}
      - {say: line.index-only, match: '^\w*IndexOutOfBoundsException: (?:\w+ index out of range: )?(?P<Index>-?\d+)\n'}
      - {say: line.array-size, match: '^NegativeArraySizeException: (?P<Size>-\d+)'}
      - {say: line.division, match: '^ArithmeticException: .*(?:by zero|Division undefined)'}
      - {say: line.overflow-unknown, match: '^ArithmeticException: \w+ overflow'}
      - {say: line.end-of-input, match: '^(?:NoSuchElementException.*\n(?:.*Scanner\.\w+\(.*\n)|ReadAfterEOFException|NullPointerException.*BufferedReader\.readLine\(\)" is null)'}
      - {say: line.end-of-words, match: '^NoSuchElementException\n.*StringTokenizer'}
      - {say: line.null-number, match: '^NumberFormatException: (?:null|Cannot parse null)'}
      - {say: line.number-too-large, match: '^(?:NumberFormat|InputMismatch)Exception: For input string: "(?P<Text>-?\d+)"\n'}
      - {say: line.not-number, match: '^NumberFormatException: For input string: "(?P<Text>.*)"'}
      - {say: line.input-mismatch, match: '^InputMismatchException'}
      - {say: line.missing-key, match: '^NoSuchElementException: Key (?P<Key>.*) is missing'}
      - {say: line.null-from-map, match: '^NullPointerException.*Map\.get\(Object\)" is null'}
      - {say: line.empty, match: '^(?:EmptyStackException|NoSuchElementException(?:: .* is empty|\n.*(?:Deque|Queue|List|TreeMap)\.))'}
      - {say: line.null-named, match: '^NullPointerException.* because (?:the return value of )?"(?P<Name>[^"<]*)" is null'}
      - {say: line.null, match: '^(?:Kotlin)?NullPointerException'}
      - {say: line.changed-in-loop, match: '^ConcurrentModificationException'}
      - {say: line.recursion, match: '^StackOverflowError'}
      - {say: line.out-of-memory, match: '^OutOfMemoryError'}
      - {say: line.assert, match: '^AssertionError\n'}
      - {say: line.type, match: '^ClassCastException: (?P<Message>[^(\n]*)'}
  opens_file: &jvm_opens_file >-
    \b(?:FileReader|FileInputStream|Scanner|Files\.(?:read\w*|lines|newBufferedReader|newInputStream))\s*\(\s*(?:new\s+)?(?:[\w.]*(?:File|Paths\.get|Path\.of)\s*\(\s*)"([^"]+)"|\b(?:FileReader|FileInputStream)\s*\(\s*"([^"]+)"|\bFile\("([^"]+)"\)\s*\.(?:read|bufferedReader|inputStream|forEachLine|useLines)
  writes_file: &jvm_writes_file >-
    \b(?:FileWriter|FileOutputStream|PrintWriter|PrintStream|Files\.(?:write\w*|newBufferedWriter|newOutputStream))\s*\(\s*(?:new\s+)?(?:[\w.]*(?:File|Paths\.get|Path\.of)\s*\(\s*)?"([^"]+)"|\bFile\("([^"]+)"\)\s*\.(?:write|append|printWriter|bufferedWriter|outputStream)
  line_comment: //
  advice: {main: "public static void main(String[] args)", exit: System.exit(0), flush: System.out.flush(), memory_safe: true}
  self_test: |
    import java.io.*;
    import java.util.*;
    public class Main {
        public static void main(String[] args) throws IOException {
            StringTokenizer words = new StringTokenizer(new BufferedReader(new InputStreamReader(System.in)).readLine());
            List<Integer> numbers = new ArrayList<>();
            while (words.hasMoreTokens()) numbers.add(Integer.parseInt(words.nextToken()));
            int sum = 0;
            for (int number : numbers) sum += number;
            // The rest loads the classes that solutions commonly use, for the archive.
            Scanner scanner = new Scanner(String.format("%d %.1f a", sum, 0.5));
            long[] sorted = {scanner.nextInt(), (long) scanner.nextDouble(), scanner.next().length()};
            Arrays.sort(sorted);
            numbers.sort(Comparator.comparingInt(number -> -number));
            List<Collection<Integer>> kinds = List.of(new LinkedList<>(), new ArrayDeque<>(), new PriorityQueue<>(), new TreeSet<>(), new HashSet<>(), new Stack<>());
            for (Collection<Integer> kind : kinds) kind.addAll(numbers);
            new StreamTokenizer(new StringReader("1")).nextToken();
            PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
            out.println(Arrays.stream((sum + " 0").split("\\s+")).mapToInt(Integer::parseInt).sum());
            out.close();
        }
    }

- id: python
  name: Python
  extensions: [.py]
  time_factor: 5
  install: "install Python 3 (Debian and Ubuntu: apt install python3)"
  tools:
    - variable: PYTHON
      programs: [python3]
      places: [~/.pyenv/shims, ~/.pyenv/versions/3*/bin]
      real: &real_python |
        "$FOUND" -c 'import sys; print(getattr(sys, "_base_executable", sys.executable))'
  version: '"$PYTHON" --version'
  source: main.py
  dialect: python
  # From Python 3.14 on, multiprocessing starts its workers through a fork server. That needs sockets, which the
  # sandbox does not have, so a program that may use it gets a start-up file that chooses other ways.
  compile: &check_python |
    cp -R /source/. out/ || exit
    if grep -rqE 'multiprocessing|ProcessPool' /source; then
      mkdir -p out/.startup && cat > out/.startup/sitecustomize.py << 'END'
    from multiprocessing import context
    context._default_context._default_context = context._concrete_contexts["fork"]
    context._concrete_contexts["forkserver"] = context._concrete_contexts["spawn"]
    END
    fi
    "$PYTHON" -S -c '
    import sys
    for name in dict.fromkeys(sys.argv[1:]):
        try:
            compile(open(name, "rb").read(), name, "exec")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            import traceback
            print("".join(traceback.format_exception_only(type(error), error)).rstrip(), file=sys.stderr)
            # Any further file may be one that is never imported.
            if name in sys.argv[1:3]:
                sys.exit(1)
    ' "$SUBMITTED" "$SOURCE" "$@"
  run: [$PYTHON, $MAIN]
  forks: true
  series: &python_series {runner: series.py, run: [$PYTHON, /series/series.py, $MAIN]}
  # Libraries would start a thread or a process for each of the host's cores, and pass the limit on tasks.
  environment: &python_environment {PYTHONPATH: "/program/.startup:/program", PYTHON_CPU_COUNT: "2", OMP_NUM_THREADS: "1"}
  exception: &python_exception '(?m)^  .*\n(?:[\w.<>]+\.)?(\w+)(?::|$)'
  out_of_memory: &python_out_of_memory '(?m)^(?:[\w.]+_Array)?MemoryError\b|Fatal RPython error: MemoryError|Using too much memory'
  thread_crash: &python_thread_crash '(?m)(?:Exception in thread |(?:Exception ignored|Unhandled exception) in thread started by|^Process \S+:$).*\n(?:Traceback|\w*Error)'
  trace: &python_trace
    # The trace of a pool's worker is followed by that of the call that waited for it, which the last part passes over.
    report: '(?P<opening>Traceback \(most recent call last\)):\n(?P<frames>(?: .*\n)+)(?P<error>.*)(?:\n"""\n(?s:.*))?'
    frame: '(?m)^  File "(?P<file>/.*)", line (?P<line>\d+)'
    innermost_last: true
    kinds:
      - {say: line.index, match: '^IndexError: index (?P<Index>-?\d+) is out of bounds for (?:axis \d+ with )?size (?P<Size>\d+)'}
      - {say: line.empty, match: "^(?:IndexError|KeyError|ValueError): .*(?:from (?:an )?empty|(?:arg is an empty sequence|argument is empty))"}
      - {say: line.index-unknown, match: '^IndexError: .*out of range', vague: true}
      - {say: line.division, match: '^ZeroDivisionError'}
      - {say: line.missing-key, match: '^KeyError: (?P<Key>.+)'}
      - {say: line.not-number, match: "^ValueError: (?:invalid literal for int\\(\\) with base 10|could not convert string to float): ['\"]?(?P<Text>.*?)(?:\\\\n)?['\"]?(?:\\n|$)"}
      - {say: line.unpack-few, match: '^ValueError: not enough values to unpack \(expected (?P<Wanted>\d+), got (?P<Got>\d+)'}
      - {say: line.unpack-many, match: '^ValueError: too many values to unpack \(expected (?P<Wanted>\d+)'}
      - {say: line.shift-negative, match: '^ValueError: negative shift count'}
      - {say: line.end-of-input, match: '^EOFError'}
      - {say: line.none, match: "^(?:Type|Attribute)Error: (?P<Message>.*'NoneType'.*)"}
      - {say: line.unassigned, match: "^UnboundLocalError: .*variable '(?P<Name>[^']+)'"}
      - {say: line.undefined-name, match: "^NameError: (?:global )?name '(?P<Name>[^']+)' is not defined"}
      - {say: line.type, match: '^TypeError: (?P<Message>.+)'}
      - {say: line.changed-in-loop, match: '^RuntimeError: .*(?:changed size|mutated) during iteration'}
      - {say: line.recursion, match: '^RecursionError'}
      - {say: line.out-of-memory, match: '^MemoryError'}
      - {say: line.assert-saying, match: '^AssertionError: (?P<Message>.+)'}
      - {say: line.assert, match: '^AssertionError'}
  second_build: &python_values
    checks: the index and the size in an IndexError
    after: [RE]
    run: [$PYTHON, /program/.values.py, $MAIN]
    files:
      # Python does not say which index was out of range. This works out each one on the line again, if that calls
      # nothing but len, and speaks only if exactly one is out of range.
      .values.py: |
        import ast, collections, runpy, sys, traceback

        def out_of_range(frame, line):
            def value(node):
                if any(isinstance(n, ast.Call) and getattr(n.func, "id", "") != "len" for n in ast.walk(node)):
                    raise ValueError
                return eval(compile(ast.Expression(node), "", "eval"), frame.f_globals, dict(frame.f_locals))
            with open(frame.f_code.co_filename, "rb") as source:
                nodes = ast.walk(ast.parse(source.read()))
            for node in nodes:
                if isinstance(node, ast.Call) and node.lineno <= line <= node.end_lineno and "pop" in ast.dump(node.func):
                    raise ValueError
                if isinstance(node, ast.Subscript) and node.lineno <= line <= node.end_lineno and not isinstance(node.slice, ast.Slice):
                    try:
                        items, index = value(node.value), value(node.slice)
                    except IndexError:
                        continue
                    if isinstance(items, (list, tuple, str, bytes, range, collections.deque)) and not -len(items) <= index < len(items):
                        yield index, len(items)

        try:
            sys.path[0] = sys.argv[1].rpartition("/")[0]
            runpy.run_path(sys.argv.pop(), run_name="__main__")
        except IndexError as error:
            try:
                (only,) = set(out_of_range(*list(traceback.walk_tb(error.__traceback__))[-1]))
                error.args = ("index %d is out of bounds for size %d" % only,)
            except Exception:
                pass
            raise
    self_test: "print([1, 2][2])"
  opens_file: &python_opens_file >-
    \bopen\(\s*r?["']([^"']+)["']\s*(?:\)|,\s*(?:encoding|(?:mode\s*=\s*)?["']r))|\bPath\(\s*r?["']([^"']+)["']\s*\)\.read_
  writes_file: &python_writes_file >-
    \bopen\(\s*r?["']([^"']+)["']\s*,\s*(?:mode\s*=\s*)?["'][wax]|\bPath\(\s*r?["']([^"']+)["']\s*\)\.write_
  line_comment: "#"
  advice:
    <<: &python_advice {exit: sys.exit(0), recursion: sys.setrecursionlimit(10**6), flush: "print(…, flush=True)", memory_safe: true}
    faster: pypy
  self_test: &add_in_python |
    import collections
    print(sum(collections.deque(map(int, input().split()))))

- id: pypy
  name: PyPy
  extensions: [.py]
  time_factor: 2
  install: "install PyPy 3 (Debian and Ubuntu: apt install pypy3)"
  tools:
    - variable: PYTHON
      programs: [pypy3]
      places: [~/.pyenv/versions/pypy3*/bin]
      real: *real_python
      parts: [lib-python, lib_pypy]
  version: '"$PYTHON" --version | tail -n 1'
  source: main.py
  dialect: python
  compile: *check_python
  run: [$PYTHON, $MAIN]
  series: *python_series
  # Without a size, PyPy warns that it cannot find the processor's cache.
  variables: {PYPY_GC_NURSERY: 4MB}
  environment: {<<: *python_environment, PYPY_GC_MAX: "${HEAP_MIB}MB", PYPY_GC_NURSERY: 4MB}
  exception: *python_exception
  out_of_memory: *python_out_of_memory
  thread_crash: *python_thread_crash
  trace: *python_trace
  second_build: *python_values
  opens_file: *python_opens_file
  writes_file: *python_writes_file
  line_comment: "#"
  advice: *python_advice
  self_test: *add_in_python

- id: javascript
  name: JavaScript
  extensions: [.js, .mjs, .cjs]
  time_factor: 2
  install: "install Node.js (Debian and Ubuntu: apt install nodejs)"
  tools:
    - variable: NODE
      programs: [node, nodejs]
      places: [~/.nvm/versions/node/*/bin, ~/.volta/bin]
      real: '"$FOUND" -p process.execPath'
      expose: [/usr/share/nodejs]
  version: 'echo "Node.js $("$NODE" --version)"'
  source: main.js
  # A source is CommonJS unless only a module could be written that way.
  compile: |
    cp -R /source/. out/
    as() {
      echo "{\"type\": \"$1\"}" > out/package.json; "$NODE" --check "out/${SUBMITTED#/source/}" 2> "$1"
      status=$?
      # A syntax error gives 1. Anything above that is Node's own failure.
      if [ $status -gt 1 ]; then cat "$1" >&2; exit 126; fi
      return $status
    }
    as commonjs || as module || {
      if grep -Eq '^(import|export)\b' "$SUBMITTED"; then kind=module; else kind=commonjs; fi
      sed -e 's|/tmp/out/||' -e '/^    at /d' -e '/^Node.js v/d' "$kind" >&2
      exit 1
    }
  # Left to itself, the young generation grows past the room that the heap leaves, and garbage then counts as MLE.
  run: [$NODE, "--max-old-space-size=$HEAP_MIB", "--max-semi-space-size=$SEMI_SPACE_MIB", "--stack-size=$STACK_KIB", $MAIN]
  series:
    runner: series.cjs
    run: [$NODE, "--max-old-space-size=$HEAP_MIB", "--max-semi-space-size=$SEMI_SPACE_MIB", "--stack-size=$STACK_KIB", /series/series.cjs, $MAIN]
  exception: '(?m)^(?:Uncaught )?(\w*Error)\b'
  out_of_memory: 'JavaScript heap out of memory|Array buffer allocation failed|Fatal JavaScript invalid size|ERR_WORKER_OUT_OF_MEMORY'
  trace:
    # Node quotes the line that threw. That is the only frame if what was thrown is no Error.
    report: "(?m)\\S+:\\d+\\n.*\\n[ \\t]*\\^+\\n+(?P<error>.+)\\n(?:.*\\n){0,12}?(?P<frames>(?:    at .*\\n)+)|\
      (?P<frames>(?:file://)?/program/.*:\\d+\\n).*\\n[ \\t]*\\^+\\n+(?P<error>.+)"
    frame: '(?m)(?P<file>/program/[^:\n]+):(?P<line>\d+)(?::\d+\)?(?: \{)?)?$'
    renumbers: '[\x{2028}\x{2029}]'
    kinds:
      - {say: line.no-property, match: "^TypeError: Cannot (?:read|set) properties of (?P<Value>undefined|null) \\(\\w+ '(?P<Name>.*)'\\)"}
      - {say: line.undefined-name, match: '^ReferenceError: (?P<Name>\S+) is not defined'}
      - {say: line.unassigned, match: "^ReferenceError: Cannot access '(?P<Name>.*)' before"}
      - {say: line.not-number, match: '^SyntaxError: Cannot convert (?P<Text>.*) to a BigInt'}
      - {say: line.division, match: '^RangeError: Division by zero'}
      - {say: line.recursion, match: '^RangeError: Maximum call stack'}
      - {say: line.assert, match: '^AssertionError'}
      - {say: line.constant, match: '^TypeError: Assignment to constant'}
      - {say: line.type, match: '^TypeError: (?P<Message>.+)'}
  opens_file: >-
    \b(?:readFile(?:Sync)?|createReadStream)\(\s*["'`]([^"'`]+)["'`]
  writes_file: >-
    \b(?:(?:write|append)File(?:Sync)?|createWriteStream)\(\s*["'`]([^"'`]+)["'`]
  line_comment: //
  advice: {exit: process.exit(0), memory_safe: true}
  self_test: |
    const [a, b] = require("fs").readFileSync("/dev/stdin", "utf8").split(" ").map(Number);
    console.log(a + b);

- id: go
  name: Go
  extensions: [.go]
  time_factor: 1
  install: "install Go (Debian and Ubuntu: apt install golang-go)"
  tools:
    - variable: GO
      programs: [go]
      places: [/usr/local/go/bin, ~/sdk/go*/bin]
      real: 'echo "$(GOTOOLCHAIN=local "$FOUND" env GOROOT)/bin/go"'
      parts: [pkg, src, go.env, VERSION]
  version: '"$GO" version'
  source: main.go
  # "go build" needs file locks, which the sandbox does not have. So this compiles the standard packages that the
  # sources import, and then calls the compiler and the linker itself.
  compile: |
    "$GO" telemetry off 2> /dev/null
    "$GO" list std > standard || exit 126
    imports=$("$GO" list -e -f '{{join .Imports "\n"}}' "$SOURCE" "$@" 2> /dev/null | grep -Fx -f standard)
    "$GO" list -export -deps -f '{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}' runtime $imports > importcfg || exit 126
    tools=$(echo "$GO_HOME"/pkg/tool/linux_*)
    "$tools/compile" -p main -complete -dwarf=false -importcfg importcfg -o main.a "$SOURCE" "$@" &&
    "$tools/link" -s -w -importcfg importcfg -o out/main main.a
  compile_seconds: 90
  run: [/program/main]
  variables: {CGO_ENABLED: "0", GOTOOLCHAIN: local, GOPROXY: "off", GOFLAGS: -p=2 -gcflags=all=-dwarf=false}
  environment: {GOMAXPROCS: "2", GOMEMLIMIT: "${HEAP_MIB}MiB"}
  cache:
    # Go ships no compiled library, so without this every program would take many seconds to build.
    first: true
    build: |
      "$GO" list -export -f '{{if .Export}}{{.ImportPath}} {{.Export}}{{end}}' std > packages &&
      while read -r name file; do
        cp "$file" out/ && echo "packagefile $name=/cache/${file##*/}" || exit
      done < packages > out/importcfg
    compile: |
      tools=$(echo "$GO_HOME"/pkg/tool/linux_*)
      "$tools/compile" -p main -complete -dwarf=false -importcfg /cache/importcfg -o main.a "$SOURCE" "$@" &&
      "$tools/link" -s -w -importcfg /cache/importcfg -o out/main main.a
    unusable: /cache/
  exception: '(?m)^(?:panic: (?:runtime error: )?|fatal error: )([a-z][a-z -]*[a-z])'
  out_of_memory: 'fatal error: (?:runtime: )?(?:out of memory|cannot allocate memory)'
  trace:
    report: '(?:panic|fatal error): (?:runtime error: )?(?P<error>.*)\n(?:.*\n){0,40}?(?P<opening>goroutine \d+ ).*\]:\n(?P<frames>(?:.+\n)+)'
    frame: '(?m)^\t(?P<file>/\S+):(?P<line>\d+)'
    renumbers: '(?m)^//line |/\*line '
    kinds:
      - {say: line.index, match: '^index out of range \[(?P<Index>-?\d+)\] with length (?P<Size>\d+)'}
      - {say: line.index-only, match: '^index out of range \[(?P<Index>-?\d+)\]'}
      - {say: line.division, match: '^(?:integer divide|division) by zero'}
      - {say: line.shift-negative, match: '^negative shift amount'}
      - {say: line.nil, match: '^invalid memory address or nil pointer'}
      - {say: line.nil-map, match: '^assignment to entry in nil map'}
      - {say: line.not-number, match: '^strconv\.\w+: parsing "(?P<Text>.*)": invalid syntax'}
      - {say: line.end-of-input, match: '^(?:unexpected )?EOF\n'}
      - {say: line.type, match: '^interface conversion: (?P<Message>.+)'}
      - {say: line.recursion, match: '^stack overflow'}
  second_build:
    checks: recursion that uses up the memory
    after: [MLE]
    files:
      # Go's own limit on a stack is 1 GB, so the program is killed for its memory before it gives a trace.
      judge_stack_limit.go: |
        package main
        import judgeDebug "runtime/debug"
        func init() { judgeDebug.SetMaxStack(128 << 20) }
    self_test: |
      package main
      func deeper(n int) int { return deeper(n+1) + 1 }
      func main() { println(deeper(0)) }
  opens_file: '\bos\.(?:Open|ReadFile)\(\s*"([^"]+)"'
  writes_file: '\b(?:os\.Create|(?:os|ioutil)\.WriteFile)\(\s*"([^"]+)"'
  line_comment: //
  advice: {main: "package main; func main()", exit: os.Exit(0), flush: writer.Flush(), memory_safe: true}
  self_test: |
    package main
    import "fmt"
    func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }

- id: rust
  name: Rust
  extensions: [.rs]
  time_factor: 1
  install: "install Rust with rustup, or (Debian and Ubuntu) apt install rustc"
  tools:
    - variable: RUSTC
      programs: [rustc]
      places: [$CARGO_HOME/bin, ~/.cargo/bin]
      real: 'echo "$("$FOUND" --print sysroot)/bin/rustc"'
    - *gcc
  version: '"$RUSTC" --version'
  source: main.rs
  flags: --edition 2021 -O
  compile: '"$RUSTC" $FLAGS -C strip=symbols -C linker="$CC" -o out/main "$SOURCE"'
  failure_codes: [101]
  run: [/program/main]
  exception: "(?m)panicked at (?:[^\\n]*:\\n|')((?:::|[^:'\\n])+)|has (overflowed its stack)"
  out_of_memory: 'memory allocation of \d+ bytes failed'
  thread_crash: "thread '[^']*' (?:\\(\\d+\\) )?panicked at"
  trace:
    # Before Rust 1.73 the message came first. The last part passes over the panic of a main that joins a dead thread.
    report: "(?P<opening>panicked at )(?:'(?P<error>.*)', (?P<frames>.*\\n(?:stack backtrace:\\n(?: .*\\n)+)?)|\
      (?P<frames>.*:\\n(?P<error>.*)\\n(?: .*\\n)*(?:stack backtrace:\\n(?: .*\\n)+)?))(?:(?s:.*)Any \\{ \\.\\. \\})?"
    frame: '(?m)(?:\A|^ +at )(?P<file>/[^:\n]+):(?P<line>\d+):\d+'
    kinds:
      - {say: line.index-negative, match: '^index out of bounds: the len is \d+ but the index is \d{20}'}
      - {say: line.index, match: '^index out of bounds: the len is (?P<Size>\d+) but the index is (?P<Index>\d+)'}
      - {say: line.division, match: '^attempt to (?:divide by|calculate the remainder with a divisor of) zero'}
      - {say: line.shift-unknown, match: '^attempt to shift \w+ with overflow'}
      - {say: line.overflow-unknown, match: '^attempt to \w+ with overflow'}
      - {say: line.unwrap-none, match: '^called `Option::unwrap\(\)` on a `None`'}
      - {say: line.not-number-unknown, match: '^.*Parse(?:Int|Float)Error \{ kind: (?:Invalid|Empty)'}
      - {say: line.missing-key-unknown, match: '^(?:no entry found for key|key not found)'}
      - {say: line.assert-that, match: '^assertion failed: (?P<Condition>.+)'}
      - {say: line.assert-that, match: '^assertion `(?P<Condition>.+)` failed'}
  second_build:
    checks: overflow checks, and a trace through the library
    compile: '"$RUSTC" $FLAGS -C overflow-checks=on -C debuginfo=1 -C linker="$CC" -o out/main "$SOURCE"'
    environment: {RUST_BACKTRACE: "1"}
    self_test: |
      fn main() { println!("{}", i32::MAX + std::env::args().count() as i32); }
  opens_file: '\b(?:File::open|fs::read(?:_to_string)?)\(\s*"([^"]+)"'
  writes_file: '\b(?:File::create|fs::write)\(\s*"([^"]+)"'
  line_comment: //
  advice: {main: fn main(), exit: "std::process::exit(0)", flush: "std::io::stdout().flush()", memory_safe: true}
  self_test: |
    fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        println!("{}", line.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
    }

- id: kotlin
  name: Kotlin
  extensions: [.kt]
  time_factor: 2
  install: "install a JDK, and Kotlin with SDKMAN (sdk install kotlin) or from conda-forge"
  tools:
    - variable: KOTLINC
      programs: [kotlinc]
      places: [$KOTLIN_HOME/bin, ~/.sdkman/candidates/kotlin/current/bin, /snap/kotlin/current/bin, /opt/kotlin*/bin]
      real: |
        top=$(dirname "$(readlink -f "$FOUND")")/..
        for home in "$top" "$top/libexec" "$top"/libexec/* "$top"/share/kotlin*; do
          [ -e "$home/lib/kotlin-compiler.jar" ] && echo "$home/bin/kotlinc" && break
        done
      parts: [build.txt]
      expose: [/usr/share/java]
    - *jdk
  version: '"$JAVA" $KOTLINC_OPTIONS -version 2>&1 | grep -o "kotlinc.*"'
  source: Main.kt
  dialect: jvm
  compile: '"$JAVA" $KOTLINC_OPTIONS -d out "$SOURCE" "$@"'
  failure_codes: [2, 4]
  resident: |
    exec "$JAVA" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError -Xss64m -Xms128m -Xmx512m -Xlog:disable \
      -Dkotlin.environment.keepalive=true -cp "$KOTLINC_HOME/lib/kotlin-compiler.jar" \
      "$SOURCE" org.jetbrains.kotlin.cli.jvm.K2JVMCompiler -kotlin-home "$KOTLINC_HOME" -nowarn
  compile_seconds: 90
  compile_memory_mib: 2048
  run: [$JAVA, $JVM_OPTIONS, -cp, "/program:$KOTLINC_HOME/lib/kotlin-stdlib.jar", $MAIN_CLASS]
  series:
    <<: *jvm_series
    run: [$JAVA, $JVM_OPTIONS, -cp, "/series:$KOTLINC_HOME/lib/kotlin-stdlib.jar", judge.Series, $MAIN_CLASS]
  variables:
    <<: *jvm
    # Without the second line, Java 24 and later add warnings about the compiler's own code to every student's messages.
    KOTLINC_OPTIONS: >-
      -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xlog:disable -Xss64m -Xms256m -Xmx1536m
      -XX:+IgnoreUnrecognizedVMOptions --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
      -cp $KOTLINC_HOME/lib/kotlin-compiler.jar org.jetbrains.kotlin.cli.jvm.K2JVMCompiler -kotlin-home $KOTLINC_HOME -nowarn
  cache:
    build: '"$JAVA" -XX:ArchiveClassesAtExit=out/kotlinc.jsa $KOTLINC_OPTIONS -d classes "$SOURCE"'
    compile: '"$JAVA" -XX:SharedArchiveFile=/cache/kotlinc.jsa $KOTLINC_OPTIONS -d out "$SOURCE" "$@"'
    unusable: '/cache|A fatal error has been detected|shared archive'
  exception: *jvm_exception
  out_of_memory: *jvm_out_of_memory
  thread_crash: *jvm_thread_crash
  trace: *jvm_trace
  opens_file: *jvm_opens_file
  writes_file: *jvm_writes_file
  line_comment: //
  advice: {main: fun main(), exit: exitProcess(0), flush: System.out.flush(), memory_safe: true}
  self_test: |
    fun main() = println(readLine()!!.trim().split(" ").map { it.toInt() }.sum())

- id: csharp
  name: "C#"
  extensions: [.cs]
  yields: true
  time_factor: 2
  install: >-
    install the .NET SDK (Ubuntu: apt install dotnet-sdk-8.0; conda-forge: dotnet-sdk), or else Mono, which knows only C# 7
    (Debian: apt install mono-mcs libmono-system-numerics4.0-cil)
  tools:
    # Either run-time starts a program in the same way, so one row serves both.
    - variable: CLR
      programs: [dotnet, mono]
      places: [$DOTNET_ROOT, ~/.dotnet, /usr/lib/dotnet, /usr/share/dotnet, $CONDA_PREFIX/lib/dotnet]
      beside: [host, shared, sdk, packs]
      expose: [/etc/mono]
  version: |
    case $CLR in
    */dotnet) "$CLR" --list-sdks | sed -n '$s/^\([^ ]*\).*/.NET SDK \1/p' | grep . || { echo "it has no SDK" >&2; exit 1; } ;;
    *) "$CLR" --version | sed -n '1s/.*version \([^ ]*\).*/Mono \1, up to C# 7/p' ;;
    esac
  source: Program.cs
  flags: -optimize+ -unsafe -define:ONLINE_JUDGE
  # "dotnet build" needs sockets and file locks, and takes several times as long as the compiler alone.
  compile: |
    case $CLR in
    */dotnet)
      newest() { printf '%s\n' "$@" | sort -V | tail -n 1; }
      library=$(newest "${CLR%/*}"/packs/Microsoft.NETCore.App.Ref/*/ref/net*)
      printf '"-r:%s"\n' "$library"/*.dll > references
      # A new project has these, so students leave them out.
      printf 'global using global::System%s;\n' '' .Collections.Generic .IO .Linq .Threading .Threading.Tasks > usings.cs
      printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s.0"}}}' "${library##*/net}" > out/main.runtimeconfig.json
      "$CLR" "$(newest "${CLR%/*}"/sdk/*/Roslyn/bincore/csc.dll)" -nologo -noconfig -parallel- -fullpaths -utf8output -codepage:65001 \
        -nullable:annotations -debug:embedded $FLAGS $CHECKS @references -out:out/main.exe "$SOURCE" "$@" usings.cs ;;
    *) "$CLR" "$CLR_HOME/lib/mono/4.5/mcs.exe" -codepage:utf8 -debug -r:System.Numerics $FLAGS $CHECKS -out:out/main.exe "$SOURCE" "$@" ||
      { echo "This judge compiles with Mono, which knows C# only up to version 7."; exit 1; } ;;
    esac >&2
  run: [/bin/sh, -c, 'ulimit -S -s $STACK_KIB 2> /dev/null; exec "$CLR" /program/main.exe']
  variables: &clr_settings
    # These would need memfd, a socket and the ICU library.
    DOTNET_EnableWriteXorExecute: "0"
    DOTNET_EnableDiagnostics: "0"
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1"
    DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY: "0"
    DOTNET_gcServer: "0"
    DOTNET_gcConcurrent: "0"
    DOTNET_TieredPGO: "0"
    DOTNET_PROCESSOR_COUNT: "2"
    DOTNET_GCgen0size: "1000000"
  environment:
    <<: *clr_settings
    DOTNET_GCHeapHardLimit: $HEAP_HEX
    MONO_ENV_OPTIONS: --debug
    MONO_GC_PARAMS: major=marksweep,soft-heap-limit=${HEAP_MIB}m
    MONO_DEBUG: no-gdb-backtrace
  exception: 'Unhandled [Ee]xception[.:]\s(?:\w+\.)*(\w+)'
  out_of_memory: 'Unhandled [Ee]xception[.:]\s(?:System\.)?OutOfMemoryException|(?m:^Out of memory\.$)'
  second_build:
    # The trace of an optimised program often names a line near the right one.
    checks: a trace with exact lines
    after: [RE, MLE]
    variables: {CHECKS: -optimize-}
    environment: {MONO_ENV_OPTIONS: --debug --optimize=-all}
    trace:
      # An inner exception comes after the message of the outer one, and its frames come first.
      report: '(?P<opening>Unhandled [Ee]xception)[.:]\s(?:.*\s+---> )*(?:\w+\.)*(?P<error>.*)\n(?:.*\n){0,5}?(?P<frames>(?:  +(?:at|---) .*\n)+)'
      frame: '(?m) in (?P<file>/.*):(?:line )?(?P<line>\d+) ?$'
      renumbers: '(?m)^\s*#\s*line\b'
      kinds:
        - {say: line.index-unknown, match: '^(?:IndexOutOfRangeException|ArgumentOutOfRangeException: Index)'}
        - {say: line.division, match: '^DivideByZeroException'}
        - {say: line.null-line, match: '^ArgumentNullException(?s:.*)\bat System\.(?:U?Int\d+|Double|Single|Decimal)\.Parse'}
        - {say: line.not-number, match: "^FormatException: The input string '(?P<Text>.*)' was not"}
        - {say: line.not-number-unknown, match: '^FormatException: Input string was not'}
        - {say: line.number-too-large-unknown, match: '^OverflowException: Value was either too large(?s:.*)Parse'}
        - {say: line.overflow-unknown, match: '^OverflowException'}
        - {say: line.missing-key, match: "^KeyNotFoundException: The given key '(?P<Key>.*)' was not"}
        - {say: line.missing-key-unknown, match: '^KeyNotFoundException'}
        - {say: line.empty, match: '^InvalidOperationException: (?:\w+ empty|Sequence contains no elements)'}
        - {say: line.changed-in-loop, match: '^InvalidOperationException: Collection was modified'}
        - {say: line.null, match: '^NullReferenceException'}
        - {say: line.recursion, match: '^StackOverflowException'}
        - {say: line.out-of-memory, match: '^OutOfMemoryException'}
        - {say: line.type, match: '^InvalidCastException: (?P<Message>.+)'}
    self_test: |
      class Program { static int Main(string[] words) { return words[0].Length; } }
  opens_file: '\b(?:StreamReader|File\.(?:Read\w+|OpenRead|OpenText))\s*\(\s*@?"([^"]+)"'
  writes_file: '\b(?:StreamWriter|File\.(?:(?:Write|Append|Create)\w*|OpenWrite))\s*\(\s*@?"([^"]+)"'
  line_comment: //
  advice: {main: static void Main(), exit: Environment.Exit(0), flush: Console.Out.Flush(), memory_safe: true}
  self_test: |
    using System.Linq;
    class Program {
        static void Main() { System.Console.WriteLine(new System.Numerics.BigInteger(System.Console.ReadLine().Split().Sum(int.Parse))); }
    }

- id: ruby
  name: Ruby
  extensions: [.rb]
  yields: true
  time_factor: 5
  install: "install Ruby (Debian and Ubuntu: apt install ruby)"
  tools:
    - variable: RUBY
      programs: [ruby]
      places: [~/.rbenv/shims, ~/.rbenv/versions/*/bin, ~/.rvm/rubies/*/bin]
      real: '"$FOUND" --disable-gems -rrbconfig -e "print RbConfig.ruby"'
      parts: [share/ruby, share/gems, share/rubygems, share/rubygems-integration]
  version: '"$RUBY" --version | cut -d " " -f 1,2'
  source: main.rb
  compile: |
    cp -R /source/. out/ && "$RUBY" --disable-gems -c "$SUBMITTED" > /dev/null &&
    { [ "$SOURCE" = "$SUBMITTED" ] || "$RUBY" --disable-gems -c "$SOURCE" > /dev/null; }
  run: [$RUBY, -I/program, $MAIN]
  # Ruby's own stack ends at about 10,000 calls.
  environment: {RUBY_THREAD_VM_STACK_SIZE: "${YOUNG_MIB}000000"}
  exception: '(?m)^\S.*: .* \((?:\w+::)*([A-Z]\w*)\)$'
  out_of_memory: 'failed to allocate memory|\(NoMemoryError\)'
  thread_crash: 'terminated with exception \(report_on_exception'
  trace:
    # The first frame shares its line with the message. Suggestions may come before the other frames.
    report: '(?m)(?P<frames>(?:/|<internal:)[^:\n]+:\d+:in [^\n]*?'': (?P<error>.* \([A-Z][\w:]*\))\n(?:(?:[^\t/\n].*)?\n){0,12}(?:\t.*\n)*)'
    frame: '(?m)(?:\A|^\tfrom )(?P<file>/[^:\n]+):(?P<line>\d+):in '
    kinds:
      - {say: line.division, match: '^divided by 0 \(ZeroDivisionError'}
      - {say: line.nil-value, match: "^(?P<Message>undefined method \\S+ for nil|nil can't be coerced into \\w+|no implicit conversion (?:from|of) nil \\w+ \\w+|comparison of \\w+ with nil failed)"}
      - {say: line.undefined-name, match: "^(?:undefined local variable or method [`']|uninitialized constant |undefined method [`'])(?P<Name>[^' ]+)(?:' for main| \\(NameError|'.*\\(NameError)"}
      - {say: line.not-number, match: '^invalid value for \w+\(\): "(?P<Text>.*?)(?:\\+n)?" \(ArgumentError'}
      - {say: line.missing-key, match: '^key not found: (?P<Key>.*) \(KeyError'}
      - {say: line.index, match: '^index (?P<Index>-?\d+) outside of array bounds: -?\d+\.\.\.(?P<Size>\d+)'}
      - {say: line.end-of-input, match: '^.*\(EOFError\)'}
      - {say: line.changed-in-loop, match: "^can't add a new key into hash during iteration"}
      - {say: line.recursion, match: '^stack level too deep'}
      - {say: line.out-of-memory, match: '^.*\(NoMemoryError\)'}
      - {say: line.type, match: '^(?P<Message>.*) \(TypeError\)'}
  opens_file: >-
    \b(?:File|IO)\.(?:read|readlines|foreach)[( ]\s*["']([^"']+)["']|\b(?:open|File\.new)[( ]\s*["']([^"']+)["']\s*(?:\)|do\b|,\s*["']r)
  writes_file: >-
    \b(?:File|IO)\.write[( ]\s*["']([^"']+)["']|\b(?:open|File\.new)[( ]\s*["']([^"']+)["']\s*,\s*["'][wa]
  line_comment: "#"
  block_comment: '(?ms)^=begin\b.*?(?:^=end\b|\z)'
  advice: {exit: exit 0, flush: $stdout.flush, memory_safe: true}
  self_test: |
    require "set"
    puts gets.split.map(&:to_i).to_set.sum

- id: haskell
  name: Haskell
  extensions: [.hs]
  yields: true
  time_factor: 2
  install: "install GHC with GHCup, or (Debian and Ubuntu) apt install ghc"
  tools:
    - {variable: GHC, programs: [ghc], places: [~/.ghcup/bin], expose: [/var/lib/ghc]}
    - *gcc
  version: 'echo "GHC $("$GHC" --numeric-version)"'
  source: Main.hs
  flags: -O2
  # Modules are looked for where Cabal and Stack keep them. One of any name may have main, as it may in GHCi.
  compile: |
    build() { "$GHC" -v0 $FLAGS -rtsopts -optl-s -outputdir build "-i${SOURCE%/*}:/source:/source/src:/source/lib" -o out/main "$SOURCE" "$@" 2> messages; }
    build || {
      grep -q 'there is no Main module' messages &&
      build -main-is "$(sed -n 's/^module[[:space:]]*\([[:alnum:]_.]*\).*/\1/p' "$SOURCE" | tail -n 1).main"
    }
    status=$?
    cat messages >&2
    exit $status
  run: [/program/main]
  # Past 30% of the memory limit, the heap is compacted and no longer copied. That can only be said as a share of -M, which is
  # ten times the limit since GHC refuses an array of over half of it.
  environment: {GHCRTS: "-A4m -M${MEMORY_MIB}0m -c3"}
  exception: '(?m)^main: (?:.*: )?(Non-exhaustive patterns|divide by zero|no parse|empty list|end of file|<<loop>>|index too large|negative index|(?:Error in array index|undefined array element)|Prelude\.undefined)'
  out_of_memory: '(?m)^main: (?:Heap exhausted|out of memory|heap overflow|Out of memory)'
  trace:
    # Only a call of error and a failed match say where they were.
    report: "(?m)main: (?:Uncaught exception .*\\n\\n)?(?:\
      (?P<frames>/source/[^:\\n]+:\\S+): (?P<error>.*)|\
      user error \\((?P<error>Pattern match failure) in .* at (?P<frames>/source/.*)\\)|\
      (?P<error>.*)\\n(?:.*\\n){0,5}?(?:CallStack \\(from HasCallStack\\)|HasCallStack backtrace):\\n(?P<frames>(?:  .*\\n)+))"
    frame: '(?P<file>/source/[^:\n]+):\(?(?P<line>\d+)'
    renumbers: '(?mi)\{-#\s*LINE\b|^#\s*line\b'
    kinds:
      - {say: line.no-match, match: '^(?:Non-exhaustive|Pattern match failure|Irrefutable pattern)'}
      - {say: line.empty, match: '^Prelude\.\w+: empty list'}
      - {say: line.index-unknown, match: '^Prelude\.!!'}
      - {say: line.assert, match: '^Assertion failed'}
  opens_file: '\breadFile\s+"([^"]+)"|\b(?:open|with)File\s+"([^"]+)"\s+ReadMode'
  writes_file: '\b(?:write|append)File\s+"([^"]+)"|\b(?:open|with)File\s+"([^"]+)"\s+(?:Write|Append)Mode'
  line_comment: "--"
  block_comment: '(?s)\{-.*?(?:-\}|\z)'
  advice: {main: "main :: IO ()", exit: exitSuccess, flush: hFlush stdout, memory_safe: true}
  self_test: |
    main = getLine >>= print . sum . map (read :: String -> Int) . words

- id: pascal
  name: Pascal
  extensions: [.pas, .pp, .lpr, .dpr]
  yields: true
  time_factor: 1
  install: "install Free Pascal (Debian and Ubuntu: apt install fp-compiler)"
  tools:
    - {variable: FPC, programs: [fpc], parts: [etc/fpc.cfg], expose: [/etc/fpc*.cfg]}
  version: 'echo "Free Pascal $("$FPC" -iV)"'
  source: main.pas
  flags: -O2 -Sgic -dONLINE_JUDGE
  compile: |
    for unit; do shift; set -- "$@" "-Fu${unit%/*}"; done
    "$FPC" -l- -v0ewb $FLAGS $CHECKS -FU. -FEout -oout/main "$@" "$SOURCE" > messages
    status=$?
    grep -v -e 'returned an error exitcode' -e 'contains output sections' messages >&2
    # A unit alone gives no program, which the judge reports when it finds this file empty.
    touch out/main
    exit $status
  run: [/program/main]
  exception: '(Runtime error \d+) at \$|(?m:^An unhandled exception occurred at .*\n(\w+))'
  out_of_memory: 'Runtime error 203 at \$|(?m:^EOutOfMemory)'
  second_build:
    checks: range, overflow and stack checks
    variables: {CHECKS: -O- -gl -Xs- -Crot -Cs67000000}
    trace:
      # With SysUtils, an error's number becomes an exception.
      report: '(?:(?P<error>(?P<opening>Runtime error )\d+) at \$\w+|(?P<opening>An unhandled exception) occurred at .*\n(?P<error>.*))\n(?P<frames>(?:  \$.*\n)+)'
      frame: '(?m) line (?P<line>\d+) of (?:\.\.)?(?P<file>.+)$'
      kinds:
        - {say: line.division, match: '^(?:Runtime error 20[08]|EDivByZero|EZeroDivide)\b'}
        - {say: line.range, match: '^(?:Runtime error 201|ERangeError)\b'}
        - {say: line.recursion, match: '^(?:Runtime error 202|EStackOverflow)\b'}
        - {say: line.out-of-memory, match: '^(?:Runtime error 203|EOutOfMemory)\b'}
        - {say: line.overflow-unknown, match: '^(?:Runtime error 215|EIntOverflow)\b'}
        - {say: line.bad-pointer, match: '^(?:Runtime error 2(?:04|16)|EAccessViolation|EInvalidPointer)\b'}
        - {say: line.input-mismatch, match: '^(?:Runtime error 106|EInOutError: Invalid input)\b'}
        - {say: line.not-number, match: '^EConvertError: "(?P<Text>.*)" is an invalid'}
        - {say: line.assert, match: '^(?:Runtime error 227|EAssertionFailed)\b'}
    self_test: |
      var a: array[1..2] of integer; i: integer;
      begin i := 3; a[i] := 0 end.
  opens_file: (?i)\bassign(?:file)?\s*\(\s*(?:input\s*,\s*'([^']+)'|\w+\s*,\s*'([^']+)'\s*\)\s*;\s*reset\b)
  writes_file: (?i)\bassign(?:file)?\s*\(\s*(?:output\s*,\s*'([^']+)'|\w+\s*,\s*'([^']+)'\s*\)\s*;\s*(?:rewrite|append)\b)
  line_comment: //
  # With a dollar sign, braces hold a directive.
  block_comment: '(?s)\{(?:[^$}][^}]*)?(?:\}|\z)|\(\*.*?(?:\*\)|\z)'
  advice: {main: "program Sum; begin … end.", exit: halt(0), flush: flush(output)}
  self_test: |
    var a, b: longint;
    begin readln(a, b); writeln(a + b) end.

- id: r
  name: R
  extensions: [.r]
  yields: true
  time_factor: 5
  install: "install R (Debian and Ubuntu: apt install r-base-core)"
  tools:
    - {variable: RSCRIPT, programs: [Rscript], parts: [share/R], expose: [/etc/R]}
  version: '"$RSCRIPT" --version 2>&1'
  source: main.R
  compile: |
    cp -R /source/. out/ || exit
    # Left to itself, R stops at 5,000 nested expressions.
    echo 'options(expressions = 500000)' > out/.profile.R
    "$RSCRIPT" --default-packages=base -e 'for (name in unique(commandArgs(TRUE))) tryCatch(parse(name), error = function(e) { message(conditionMessage(e)); quit(status = 1) })' "$SUBMITTED" "$SOURCE"
  run: [$RSCRIPT, --max-ppsize=500000, $MAIN]
  environment: {R_PROFILE_USER: /program/.profile.R, R_MAX_VSIZE: "${HEAP_MIB}M", OMP_NUM_THREADS: "1", TZ: UTC}
  exception: '(?m)^Error(?: in .*? :|:)\s+(\S.*)'
  out_of_memory: '(?m)^Error.*\s+(?:cannot allocate (?:vector|memory)|vector memory (?:exhausted|limit)|cons memory exhausted)'
  second_build:
    checks: the line of an error, and integer overflow
    after: [RE, WA, MLE]
    run: [$RSCRIPT, --max-ppsize=500000, /program/.lines.R, $MAIN]
    files:
      # Rscript keeps no line numbers. This runs the program with them, and prints those of the calls under way.
      .lines.R: |
        local({
          report <- function(text, calls) {
            places <- Filter(Negate(is.null), c(lapply(head(calls, 50), attr, "srcref"), current))
            lines <- sapply(places, function(at) paste0("@ ", normalizePath(attr(at, "srcfile")$filename, mustWork = FALSE), ":", at[1], "\n"))
            cat("\nStopped by: ", gsub("\n", " ", trimws(text)), "\n", lines, sep = "", file = stderr())
          }
          overflowed <- FALSE
          warned <- function(warning) if (!overflowed && grepl("integer overflow", conditionMessage(warning))) {
            overflowed <<- TRUE
            report(conditionMessage(warning), rev(sys.calls()))
          }
          failed <- function(error) {
            report(conditionMessage(error), rev(sys.calls()))
            quit(status = 1)
          }
          run <- function(code) withCallingHandlers(eval(code, globalenv()), warning = warned, error = failed)
          # A program may ask whether it is the one that was started.
          depth <- 0
          attach(list(sys.nframe = function() base::sys.nframe() - depth), warn.conflicts = FALSE)
          depth <- run(quote(sys.nframe()))
          # Compiled loops lose their lines.
          compiler::enableJIT(0)
          # No handler can run on a full stack, so that error only ends this block, and is reported after it.
          options(keep.source = TRUE, expressions = 20000, showErrorCalls = FALSE, error = expression(NULL), judge.report = report)
          program <- parse(commandArgs(TRUE), keep.source = TRUE)
          for (i in seq_along(program)) {
            current <- attr(program, "srcref")[i]
            run(program[[i]])
          }
          quit()
        })
        getOption("judge.report")(sub("^Error ?:", "", geterrmessage()), .traceback(max.lines = 1))
        quit(status = 1)
    trace:
      report: '(?m)^(?P<opening>Stopped by: )(?P<error>(?P<survived>NAs produced by integer overflow)?.*)\n(?P<frames>(?:@ .*\n)+)'
      frame: '(?m)^@ (?P<file>/.*):(?P<line>\d+)$'
      renumbers: '(?m)^#line\b'
      kinds:
        # To Rscript, stdin() is the rest of the script, which here is the one above.
        - {say: line.reads-script, match: 'judge\.report|quit\(status'}
        - {say: line.overflow-unknown, match: '^NAs produced by integer overflow'}
        - {say: line.index-unknown, match: '^subscript out of bounds'}
        - {say: line.undefined-name, match: "^(?:object '|could not find function \")(?P<Name>[^'\"]+)(?:' not found|\")"}
        - {say: line.missing-condition, match: '^(?:missing value where TRUE/FALSE needed|argument is of length zero)'}
        - {say: line.type, match: '^(?P<Message>(?:non-numeric argument|invalid .type).*)'}
        - {say: line.recursion, match: '^(?:evaluation nested too deeply|C stack usage)'}
        - {say: line.assert-that, match: '^(?P<Condition>.*) (?:is not|are not all) TRUE'}
    self_test: "list(1)[[2]]"
  opens_file: >-
    \b(?:readLines|scan|read\.(?:table|csv))\(\s*(?:(?:file|con)\s*=\s*)?["']([^"']*\.[^"']+)["']
  writes_file: >-
    \bsink\(\s*["']([^"']+)["']|\b(?:cat|write\w*)\(.*\b(?:file|con)\s*=\s*["']([^"']+)["']
  line_comment: "#"
  advice: {exit: quit(status = 0), flush: flush(stdout()), memory_safe: true}
  self_test: |
    cat(sum(scan(file("stdin"), quiet = TRUE)), "\n")
