# The built-in languages. docs/languages.md describes every key.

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
        ERROR: AddressSanitizer: (?P<error>(?:attempting )?[\\w-]+).*\\n(?:[^@\\n].*\\n){0,4}\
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
        - {say: line.huge-allocation, match: '^(?:terminate.*std::(?:bad_alloc|length_error|bad_array_new_length)|requested|allocation-size|allocator|out-of-memory|calloc)'}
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
  variables: &jvm
    JAVAC_OPTIONS: -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xss64m -J-Xmx768m -J-Xlog:disable -proc:none -XDstringConcat=inline
    # With reserved pages, reporting a stack overflow takes several times the stack in memory.
    # G1 would start sooner on Java 17, but takes up to three times the CPU time where objects come and go.
    JVM_OPTIONS: >-
      -XX:+UseSerialGC -XX:+UseTransparentHugePages -XX:-UsePerfData -XX:ActiveProcessorCount=2 -XX:StackReservedPages=0 -Xlog:disable -DONLINE_JUDGE=true
      -Xms${HALF_HEAP_MIB}m -Xmx${HEAP_MIB}m -Xmn${YOUNG_MIB}m -Xss${STACK_MIB}m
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
  compile_seconds: 90
  compile_memory_mib: 2048
  run: [$JAVA, $JVM_OPTIONS, -cp, "/program:$KOTLINC_HOME/lib/kotlin-stdlib.jar", $MAIN_CLASS]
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
