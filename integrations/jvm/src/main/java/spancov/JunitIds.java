package spancov;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Names the JUnit Platform's tests {@code package.Class.method[n]}. */
final class JunitIds {
  /** These outlive a launcher, since Surefire retries a test with a new one. */
  private static final Map<String, String> ID_BY_UNIQUE_ID = new HashMap<>();

  private static final Set<String> TAKEN = new HashSet<>();

  private JunitIds() {}

  /** A retry gets the same id. Another test of the same name, such as an overload, gets a mark. */
  static synchronized String of(TestPlan plan, TestIdentifier test) {
    return ID_BY_UNIQUE_ID.computeIfAbsent(test.getUniqueId(), key -> claim(name(plan, test)));
  }

  private static String claim(String name) {
    String id = name;
    for (int number = 2; !TAKEN.add(id); number++) {
      id = name + "#" + number;
    }
    return id;
  }

  /** The nodes that lead from below the test's engine down to the test. */
  static Deque<TestIdentifier> pathTo(TestPlan plan, TestIdentifier test) {
    Deque<TestIdentifier> path = new ArrayDeque<>();
    for (TestIdentifier node = test; !isEngine(node); node = plan.getParent(node).get()) {
      path.push(node);
    }
    return path;
  }

  private static String name(TestPlan plan, TestIdentifier test) {
    Deque<TestIdentifier> path = pathTo(plan, test);
    for (TestIdentifier node : path) {
      Optional<TestSource> source = node.getSource();
      if (source.isPresent() && source.get() instanceof MethodSource) {
        String method = test.getLegacyReportingName().replaceFirst("^([^(\\[]*)\\([^)]*\\)", "$1");
        return ((MethodSource) source.get()).getClassName() + "." + method;
      }
    }
    if (CucumberIds.isScenario(test)) {
      return CucumberIds.of(path);
    }
    return path.stream().map(TestIdentifier::getDisplayName).collect(Collectors.joining("."));
  }

  private static boolean isEngine(TestIdentifier node) {
    return !node.getParentId().isPresent() || node.getUniqueId().matches(".*\\[engine:[^]]*]");
  }
}
