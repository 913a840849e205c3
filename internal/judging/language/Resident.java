import java.io.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
import javax.tools.*;

/**
 * Compiles one source after another, as resident.go asks. Each gets a new compiler, and nothing of it or its classes
 * lasts. Any trouble ends the process. The arguments are javac's options, or Kotlin's compiler class and its options.
 */
public class Resident {
    /** Takes the texts of a source's files by their paths, and reports whether they compile. */
    interface Compiler {
        boolean compile(Map<String, String> files, Writer messages, Map<String, ByteArrayOutputStream> classes) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        List<String> options = List.of(arguments);
        Compiler compiler = arguments[0].startsWith("-") ? javac(options) : kotlinc(Class.forName(arguments[0]), options.subList(1, options.size()));
        while (true) {
            Map<String, String> files = new LinkedHashMap<>();
            for (int count = in.readInt(); count > 0; count--) files.put(read(in), read(in));
            Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
            StringWriter messages = new StringWriter();
            out.writeInt(compiler.compile(files, messages, classes) ? 0 : 1);
            write(out, messages.toString().getBytes(StandardCharsets.UTF_8));
            out.writeInt(classes.size());
            for (Map.Entry<String, ByteArrayOutputStream> made : classes.entrySet()) {
                write(out, made.getKey().getBytes(StandardCharsets.UTF_8));
                write(out, made.getValue().toByteArray());
            }
            out.flush();
        }
    }

    /** Only the file manager lasts, and no source or class ever reaches it. */
    static Compiler javac(List<String> options) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager platform = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        platform.setLocation(StandardLocation.CLASS_PATH, List.of());
        return (files, messages, classes) -> {
            List<JavaFileObject> sources = new ArrayList<>();
            for (String name : files.keySet()) {
                sources.add(new SimpleJavaFileObject(new URI(null, null, "/source/" + name, null), JavaFileObject.Kind.SOURCE) {
                    @Override public CharSequence getCharContent(boolean lenient) { return files.get(name); }
                });
            }
            JavaFileManager memory = new ForwardingJavaFileManager<JavaFileManager>(platform) {
                @Override public JavaFileObject getJavaFileForOutput(Location place, String type, JavaFileObject.Kind kind, FileObject sibling) {
                    return new SimpleJavaFileObject(URI.create("/class"), kind) {
                        @Override public OutputStream openOutputStream() {
                            return classes.computeIfAbsent(type.replace('.', '/') + kind.extension, path -> new ByteArrayOutputStream());
                        }
                    };
                }
            };
            return javac.getTask(messages, memory, null, options, null, sources).call();
        };
    }

    /** Kotlin's compiler needs real files. Each source gets a folder with a new name, since the compiler remembers paths. */
    static Compiler kotlinc(Class<?> kotlinc, List<String> options) {
        return (files, messages, classes) -> {
            Path work = Files.createTempDirectory("resident"), sources = work.resolve("source"), made = work.resolve("out");
            List<String> arguments = new ArrayList<>(options);
            Collections.addAll(arguments, "-d", Files.createDirectory(made).toString());
            for (String name : files.keySet()) {
                Files.createDirectories(sources.resolve(name).getParent());
                arguments.add(Files.writeString(sources.resolve(name), files.get(name)).toString());
            }
            ByteArrayOutputStream said = new ByteArrayOutputStream();
            String ending = kotlinc.getMethod("exec", PrintStream.class, String[].class)
                .invoke(kotlinc.getConstructor().newInstance(), new PrintStream(said, true, StandardCharsets.UTF_8), arguments.toArray(new String[0])).toString();
            if (!ending.equals("OK") && !ending.equals("COMPILATION_ERROR")) throw new IllegalStateException(ending + ": " + said);
            // It names a file by the path from the working folder.
            messages.write(said.toString(StandardCharsets.UTF_8).replace(work.getFileName() + "/source/", "/source/"));
            try (Stream<Path> paths = Files.walk(work)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
                    if (path.startsWith(made) && Files.isRegularFile(path)) {
                        Files.copy(path, classes.computeIfAbsent(made.relativize(path).toString(), name -> new ByteArrayOutputStream()));
                    }
                    Files.delete(path);
                }
            }
            return ending.equals("OK");
        };
    }

    static String read(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    static void write(DataOutputStream out, byte[] content) throws IOException {
        out.writeInt(content.length);
        out.write(content);
    }
}
