import java.io.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

/**
 * Compiles one source after another, as resident.go asks. Each gets a new compiler, and neither it nor its classes
 * ever reach the file manager, which is all that lasts. Any trouble ends the process.
 */
public class Resident {
    public static void main(String[] options) throws Exception {
        DataInputStream in = new DataInputStream(new BufferedInputStream(System.in));
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager platform = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        platform.setLocation(StandardLocation.CLASS_PATH, List.of());
        while (true) {
            List<JavaFileObject> sources = new ArrayList<>();
            for (int count = in.readInt(); count > 0; count--) {
                String name = read(in), text = read(in);
                sources.add(new SimpleJavaFileObject(new URI(null, null, "/source/" + name, null), JavaFileObject.Kind.SOURCE) {
                    @Override public CharSequence getCharContent(boolean lenient) { return text; }
                });
            }
            Map<String, ByteArrayOutputStream> classes = new TreeMap<>();
            JavaFileManager memory = new ForwardingJavaFileManager<JavaFileManager>(platform) {
                @Override public JavaFileObject getJavaFileForOutput(Location place, String type, JavaFileObject.Kind kind, FileObject sibling) {
                    return new SimpleJavaFileObject(URI.create("/class"), kind) {
                        @Override public OutputStream openOutputStream() {
                            return classes.computeIfAbsent(type.replace('.', '/') + kind.extension, path -> new ByteArrayOutputStream());
                        }
                    };
                }
            };
            StringWriter messages = new StringWriter();
            boolean compiled = javac.getTask(messages, memory, null, List.of(options), null, sources).call();
            out.writeInt(compiled ? 0 : 1);
            write(out, messages.toString().getBytes(StandardCharsets.UTF_8));
            out.writeInt(classes.size());
            for (Map.Entry<String, ByteArrayOutputStream> made : classes.entrySet()) {
                write(out, made.getKey().getBytes(StandardCharsets.UTF_8));
                write(out, made.getValue().toByteArray());
            }
            out.flush();
        }
    }

    static String read(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    static void write(DataOutputStream out, byte[] content) throws IOException {
        out.writeInt(content.length);
        out.write(content);
    }
}
