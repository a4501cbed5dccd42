package spancov;

import java.util.Optional;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Finds the selectors of the JUnit Platform's tests. */
final class JunitSelectors {
  /** The unique ids of the engines whose tests are Java methods. Spock's, for one, are not. */
  private static final String OF_METHODS = ".*\\[engine:(junit-jupiter|junit-vintage|testng)].*";

  private JunitSelectors() {}

  static Selector of(TestPlan plan, TestIdentifier test) {
    Optional<String> className =
        nearest(plan, test, ClassSource.class).map(ClassSource::getClassName);
    if (CucumberIds.isScenario(test)) {
      return CucumberIds.selector(JunitIds.pathTo(plan, test), className.orElse(null));
    }
    // A dynamic test may claim any source, so the outermost method is the one that was run.
    for (TestIdentifier node : JunitIds.pathTo(plan, test)) {
      Optional<MethodSource> method = source(node, MethodSource.class);
      if (method.isPresent() && test.getUniqueId().matches(OF_METHODS)) {
        return Selector.ofMethod(method.get().getClassName(), method.get().getMethodName());
      }
    }
    return className.map(Selector::ofClass).orElse(Selector.NONE);
  }

  private static <T extends TestSource> Optional<T> nearest(
      TestPlan plan, TestIdentifier node, Class<T> type) {
    Optional<T> own = source(node, type);
    return own.isPresent() ? own : plan.getParent(node).flatMap(up -> nearest(plan, up, type));
  }

  private static <T extends TestSource> Optional<T> source(TestIdentifier node, Class<T> type) {
    return node.getSource().filter(type::isInstance).map(type::cast);
  }
}
