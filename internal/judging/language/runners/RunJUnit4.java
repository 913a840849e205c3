package judge.runner;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Lists the cases of JUnit 4, or runs one. */
public final class RunJUnit4 {
    public static void main(String[] args) throws Exception {
        JudgeCase wanted = new JudgeCase();
        try {
            if (wanted.id.isEmpty()) list(wanted); else run(wanted);
        } catch (Throwable error) {
            wanted.noteFailure(error);
        }
        wanted.finish();
    }

    private static void list(JudgeCase wanted) throws Exception {
        for (Class<?> type : JudgeCase.testClasses()) {
            if (hasTests(type)) list(wanted, type, Request.aClass(type).getRunner().getDescription());
        }
        wanted.notePass();
    }

    private static boolean hasTests(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers())) return false;
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.isAnnotationPresent(org.junit.Test.class)) return true;
            }
        }
        return type.isAnnotationPresent(org.junit.runner.RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(type);
    }

    /** The members of a suite are left to their own classes. */
    private static void list(JudgeCase wanted, Class<?> type, Description described) {
        if (described.getMethodName() != null && described.isTest() && described.getClassName().equals(type.getName())) {
            wanted.list(type.getName(), described.getMethodName(), null);
        }
        for (Description child : described.getChildren()) list(wanted, type, child);
    }

    private static void run(JudgeCase wanted) throws Exception {
        Filter only = new Filter() {
            @Override public boolean shouldRun(Description described) {
                for (Description child : described.getChildren()) {
                    if (shouldRun(child)) return true;
                }
                return described.isTest() && wanted.id.equals(JudgeCase.oneLine(described.getClassName() + "#" + described.getMethodName()));
            }

            @Override public String describe() { return "the case"; }
        };
        JUnitCore core = new JUnitCore();
        core.addListener(new RunListener() {
            @Override public void testFinished(Description described) { if (only.shouldRun(described)) wanted.notePass(); }

            @Override public void testFailure(Failure failure) { wanted.noteFailure(failure.getException()); }

            @Override public void testAssumptionFailure(Failure failure) { wanted.noteSkip(); }

            @Override public void testIgnored(Description described) { wanted.noteSkip(); }
        });
        Request all = Request.aClass(JudgeCase.load(wanted.className()));
        // A class that cannot be set up has only the failure to show, which the filter would hide.
        core.run(all.getRunner() instanceof org.junit.internal.runners.ErrorReportingRunner ? all : all.filterWith(only));
    }
}
