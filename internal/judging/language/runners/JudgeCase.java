package judge.runner;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What the runners of JUnit 4 and 5 share. unitcase.go describes how a runner talks to the judge. */
final class JudgeCase {
    private static final String FIELD = "\u001f";
    private static final int MAX_PARTS = 100, MAX_FRAMES = 40, MAX_CAUSES = 10;

    final String id, part;
    private final String proof;
    private final PrintStream out = System.out, err = System.err;
    private final List<String> parts = new ArrayList<>();
    private Throwable failure;
    private boolean passed, skipped;

    JudgeCase() throws IOException {
        String[] request = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n", -1);
        // Closing it puts /dev/null in its place.
        System.in.close();
        System.setIn(new java.io.ByteArrayInputStream(new byte[0]));
        String[] names = request[0].split("\t", 2);
        id = names[0];
        part = names.length > 1 ? names[1] : "";
        proof = request.length > 1 ? request[1] : "passed";
    }

    String className() { return id.substring(0, id.indexOf('#')); }

    String methodName() { return id.substring(id.indexOf('#') + 1); }

    static Class<?> load(String name) throws ClassNotFoundException {
        return Class.forName(name, false, JudgeCase.class.getClassLoader());
    }

    /** Lists the classes that were compiled from the tests. */
    static List<Class<?>> testClasses() throws IOException, ClassNotFoundException {
        Path top = Paths.get("/program/tests");
        TreeSet<String> names = new TreeSet<>();
        try (Stream<Path> paths = Files.walk(top)) {
            paths.map(path -> top.relativize(path).toString()).filter(name -> name.endsWith(".class") && !name.startsWith("judge/runner/"))
                .forEach(name -> names.add(name.substring(0, name.length() - ".class".length()).replace('/', '.')));
        }
        List<Class<?>> classes = new ArrayList<>();
        for (String name : names) classes.add(load(name));
        return classes;
    }

    static String oneLine(String text) { return text.replaceAll("[\\x00-\\x1f]", " "); }

    /** A case with no title is named after its class and method. */
    void list(String className, String method, String title) {
        String simple = className.substring(className.lastIndexOf('.') + 1);
        String name = title != null ? title : simple.replace('$', '.') + "." + method;
        String line = String.join(FIELD, "\n", oneLine(className + "#" + method), oneLine(name), simple.split("\\$")[0] + ".java\n");
        out.write(line.getBytes(StandardCharsets.UTF_8), 0, line.getBytes(StandardCharsets.UTF_8).length);
    }

    void notePart(String part, String name) {
        if (parts.size() <= MAX_PARTS) parts.add(FIELD + oneLine(part) + FIELD + oneLine(name.substring(0, Math.min(100, name.length()))) + "\n");
    }

    void notePass() { passed = true; }

    void noteSkip() { skipped = true; }

    void noteFailure(Throwable error) { if (failure == null) failure = error; }

    /** Reports what was noted, and ends the process. */
    void finish() {
        if (failure == null) report(skipped ? "skipped" : passed ? proof : "missing", "", 0);
        StringBuilder text = new StringBuilder();
        Throwable thrown = null, cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            boolean isCheck = cause instanceof AssertionError && cause.getMessage() != null;
            text.append(depth > 0 ? "\nCaused by: " : "").append(isCheck ? cause.getMessage().strip() : cause.toString());
            boolean expectedOther = depth > 0 && failure instanceof AssertionError;
            if (!solutionFrames(cause).isEmpty() && !expectedOther || cause instanceof OutOfMemoryError) thrown = cause;
        }
        // AssertJ puts a trace into some of its messages.
        String message = text.toString().replaceAll("(?m)^\\s+at \\S+\\(.*\\)\\R?", "");
        if (thrown == null) report("failed", message, 0);
        err.print("Exception in thread \"main\" " + thrown + "\n" + solutionFrames(thrown));
        report("threw", message, 1);
    }

    private static String solutionFrames(Throwable error) {
        StringBuilder frames = new StringBuilder();
        int count = 0;
        for (StackTraceElement frame : error.getStackTrace()) {
            String file = frame.getClassName().replace('.', '/') + ".class";
            if (Files.exists(Paths.get("/program/solution", file)) && !Files.exists(Paths.get("/program/tests", file))) {
                frames.append("\tat ").append(frame).append("\n");
                if (++count == MAX_FRAMES) break;
            }
        }
        return frames.toString();
    }

    private void report(String outcome, String text, int code) {
        try {
            Files.write(Paths.get("/tmp/.judge-result"), (outcome + "\n" + String.join("", parts) + text).getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            err.println(error);
        }
        out.flush();
        err.flush();
        Runtime.getRuntime().halt(code);
    }
}
