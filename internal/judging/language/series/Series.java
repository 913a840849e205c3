package judge;

import java.io.*;
import java.lang.reflect.*;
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
                        files.put(name, file.readAllBytes());
                    } catch (IOException missing) {
                        throw new ClassNotFoundException(name);
                    }
                }
                return defineClass(name, files.get(name), 0, files.get(name).length);
            }
        }
    }

    /** One run of the program: its main thread, and every thread that it starts. */
    static final class Run extends ThreadGroup implements Runnable {
        final Method main;
        volatile int exitCode;

        Run(Method main) {
            super("main");
            this.main = main;
        }

        @Override public void run() {
            try {
                main.invoke(null, (Object) new String[0]);
            } catch (InvocationTargetException | Error | IllegalAccessException failure) {
                exitCode = 1;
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
            @Override public void write(byte[] bytes, int from, int count) throws IOException { out.write(bytes, from, count); }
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
            thread.start();
            run.await();
            if (!FileDescriptor.in.valid() || !FileDescriptor.out.valid() || !FileDescriptor.err.valid()) quit();
            replies.write(run.exitCode);
        }
    }
}
