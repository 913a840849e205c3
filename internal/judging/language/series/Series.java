package judge;

import java.io.*;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;

/**
 * Runs a program on one input after another, as the sandbox's Series asks. Each input gets the program's classes anew,
 * and so their static fields, and new standard streams. Whatever that does not undo ends the process.
 */
public class Series {
    /** Loads the program's classes, whose files are read only once. */
    static final class Loader extends ClassLoader {
        static final Map<String, byte[]> files = new HashMap<>();

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            synchronized (files) {
                if (!files.containsKey(name)) {
                    try (InputStream file = new FileInputStream("/program/" + name.replace('.', '/') + ".class")) {
                        files.put(name, withOurExit(file.readAllBytes()));
                    } catch (IOException missing) {
                        throw new ClassNotFoundException(name);
                    }
                }
                return defineClass(name, files.get(name), 0, files.get(name).length);
            }
        }
    }

    /** Makes a class call exit below in place of System.exit. That takes only a change in its pool of constants. */
    static byte[] withOurExit(byte[] file) throws IOException {
        final int text = 1, type = 7, method = 10;
        final int[] sizes = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int count = bytes.getChar(8), end = 10;
        int[] places = new int[count];
        String[] texts = new String[count];
        for (int i = 1; i < count; i++) {
            int tag = file[places[i] = end];
            if (tag == text) texts[i] = new String(file, end + 3, bytes.getChar(end + 1), "ISO-8859-1");
            end += 1 + (tag == text ? 2 + texts[i].length() : sizes[tag]);
            if (sizes[tag] == 8) i++;
        }
        for (int at : places) {
            if (at == 0 || file[at] != method) continue;
            String owner = texts[bytes.getChar(places[bytes.getChar(at + 1)] + 1)], name = texts[bytes.getChar(places[bytes.getChar(at + 3)] + 1)];
            if (owner.equals("java/lang/System") && name.equals("exit")) bytes.putChar(at + 1, (char) (count + 1));
        }
        bytes.putChar(8, (char) (count + 2));
        byte[] ours = "judge/Series".getBytes("ISO-8859-1");
        return ByteBuffer.allocate(file.length + ours.length + 6).put(file, 0, end)
            .put((byte) text).putChar((char) ours.length).put(ours).put((byte) type).putChar((char) count)
            .put(file, end, file.length - end).array();
    }

    /** Ends the run in progress by unwinding its thread. What it prints on the way is dropped, or else ends the process. */
    public static synchronized void exit(int code) {
        if (!current.exited) {
            current.exitCode = code;
            current.printedAtExit = printed();
        }
        current.exited = true;
        throw new Error("System.exit");
    }

    static long printed() { return new File("/proc/self/fd/1").length(); }

    static volatile Run current;

    /** One run of the program: its main thread, and every thread that it starts. */
    static final class Run extends ThreadGroup implements Runnable {
        final Method main;
        volatile int exitCode;
        volatile boolean exited;
        volatile long printedAtExit;

        Run(Method main) {
            super("main");
            this.main = main;
        }

        @Override public void run() {
            try {
                main.invoke(null, (Object) new String[0]);
            } catch (InvocationTargetException | Error | IllegalAccessException failure) {
                if (!exited) exitCode = 1;
                uncaughtException(Thread.currentThread(), failure instanceof InvocationTargetException ? failure.getCause() : failure);
            }
        }

        @Override public void uncaughtException(Thread thread, Throwable failure) {
            // The memory that earlier inputs left may be the cause.
            if (failure instanceof VirtualMachineError) quit();
            super.uncaughtException(thread, failure);
        }

        void await() throws InterruptedException {
            for (Thread[] alive = new Thread[1]; enumerate(alive) > 0; alive[0].join()) {
                if (alive[0].isDaemon()) quit();
            }
        }
    }

    static void quit() { Runtime.getRuntime().halt(1); }

    /** Closing a stream leaves its descriptor open for the next input. */
    static PrintStream output(FileOutputStream descriptor) {
        return new PrintStream(new BufferedOutputStream(new FilterOutputStream(descriptor) {
            @Override public void write(byte[] bytes, int from, int count) throws IOException {
                if (!current.exited) out.write(bytes, from, count);
            }
            @Override public void close() {}
        }), true);
    }

    static InputStream input(FileInputStream descriptor) {
        return new BufferedInputStream(new FilterInputStream(descriptor) {
            @Override public void close() {}
        });
    }

    public static void main(String[] mainClass) throws Exception {
        InputStream requests = new FileInputStream("/proc/self/fd/30");
        OutputStream replies = new FileOutputStream("/proc/self/fd/31");
        FileInputStream in = new FileInputStream(FileDescriptor.in);
        FileOutputStream out = new FileOutputStream(FileDescriptor.out), err = new FileOutputStream(FileDescriptor.err);
        Locale locale = Locale.getDefault();
        for (replies.write(0); requests.read() >= 0; ) {
            System.setIn(input(in));
            System.setOut(output(out));
            System.setErr(output(err));
            Locale.setDefault(locale);
            Thread.setDefaultUncaughtExceptionHandler(null);
            Loader loader = new Loader();
            Run run = new Run(loader.loadClass(mainClass[0]).getMethod("main", String[].class));
            if (!Modifier.isStatic(run.main.getModifiers()) || run.main.getReturnType() != void.class) quit();
            run.main.setAccessible(true);
            Thread thread = new Thread(run, run, "main");
            thread.setContextClassLoader(loader);
            current = run;
            thread.start();
            run.await();
            // A stream that the program has opened on the descriptor cannot be silenced.
            if (run.exited && printed() != run.printedAtExit) quit();
            if (!FileDescriptor.in.valid() || !FileDescriptor.out.valid() || !FileDescriptor.err.valid()) quit();
            replies.write(run.exitCode);
        }
    }
}
