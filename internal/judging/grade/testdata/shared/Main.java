import java.io.*;
import java.util.*;

public class Main {
    static int runs;

    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        PrintWriter out = new PrintWriter(System.out);
        out.println(++runs);
        switch (in.next()) {
            case "close": in.close(); out.close(); return;
            case "unflushed": System.out.write('x'); return;
            case "crash": out.flush(); throw new IllegalStateException();
            case "thread": new Thread(null, () -> { try { Thread.sleep(20); } catch (Exception e) {} out.flush(); }, "deep", 1 << 26).start(); return;
            case "descriptor": new PrintStream(new FileOutputStream(FileDescriptor.out), true).println("raw"); break;
            case "exit": out.flush(); try { System.exit(3); } finally { System.out.println(1L << 40); }
            case "after-exit": try { System.exit(0); } finally { new FileOutputStream(FileDescriptor.out).write('x'); }
            case "halt": out.flush(); Runtime.getRuntime().halt(3);
            case "daemon": new Timer(true); break;
            case "file": new FileWriter("note").close(); break;
            case "leak": out.println(System.setProperty("seen", "yes")); break;
        }
        out.flush();
    }
}
