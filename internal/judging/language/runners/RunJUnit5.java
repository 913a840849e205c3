package judge.runner;

import java.util.HashSet;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Lists the cases of JUnit 5, or runs one. Each run of a parameterised, repeated or dynamic test is a part of its method. */
public final class RunJUnit5 {
    public static void main(String[] args) throws Exception {
        JudgeCase wanted = new JudgeCase();
        try {
            if (wanted.id.isEmpty()) list(wanted); else run(wanted);
        } catch (Throwable error) {
            wanted.noteFailure(error);
        }
        wanted.finish();
    }

    private static String idOf(TestSource source) {
        return source instanceof MethodSource ? ((MethodSource) source).getClassName() + "#" + ((MethodSource) source).getMethodName() : "";
    }

    private static void list(JudgeCase wanted) throws Exception {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (Class<?> type : JudgeCase.testClasses()) request.selectors(DiscoverySelectors.selectClass(type));
        TestPlan plan = LauncherFactory.create().discover(request.build());
        Set<String> seen = new HashSet<>();
        for (TestIdentifier root : plan.getRoots()) {
            for (TestIdentifier test : plan.getDescendants(root)) {
                TestSource source = test.getSource().orElse(null);
                if (source instanceof MethodSource && seen.add(idOf(source))) {
                    MethodSource method = (MethodSource) source;
                    boolean titled = !test.getDisplayName().matches("(?s)\\Q" + method.getMethodName() + "\\E([(\\[].*)?");
                    wanted.list(method.getClassName(), method.getMethodName(), titled ? test.getDisplayName() : null);
                }
            }
        }
        wanted.notePass();
    }

    private static void run(JudgeCase wanted) throws Exception {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        if (wanted.part.isEmpty()) {
            PostDiscoveryFilter only = test -> FilterResult.includedIf(idOf(test.getSource().orElse(null)).equals(wanted.id));
            request.selectors(DiscoverySelectors.selectClass(JudgeCase.load(wanted.className()))).filters(only);
        } else {
            request.selectors(DiscoverySelectors.selectUniqueId(wanted.part));
        }
        LauncherFactory.create().execute(request.build(), new TestExecutionListener() {
            @Override public void executionSkipped(TestIdentifier test, String reason) { wanted.noteSkip(); }

            @Override public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (test.isTest()) wanted.notePart(test.getUniqueId(), test.getDisplayName());
                if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                    wanted.noteSkip();
                } else if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                    wanted.noteFailure(result.getThrowable().orElseGet(AssertionError::new));
                } else if (test.isTest()) {
                    wanted.notePass();
                }
            }
        });
    }
}
