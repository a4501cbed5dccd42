package spancov;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Follows the JUnit Platform's tests. The platform finds it on the class path. */
public final class JunitListener implements TestExecutionListener {
  private final Map<String, Node> running = new HashMap<>();
  private TestPlan plan;

  @Override
  public synchronized void testPlanExecutionStarted(TestPlan testPlan) {
    plan = testPlan;
  }

  @Override
  public synchronized void executionStarted(TestIdentifier identifier) {
    parent(identifier).ifPresent(Node::childStarted);
    Node node =
        identifier.isTest()
            ? new Node(JunitIds.of(plan, identifier), JunitSelectors.of(plan, identifier))
            : new Node(CurrentTest.SETUP, Selector.NONE);
    running.put(identifier.getUniqueId(), node);
  }

  @Override
  public synchronized void executionFinished(
      TestIdentifier identifier, TestExecutionResult result) {
    running.remove(identifier.getUniqueId()).finish(status(result));
    parent(identifier).ifPresent(Node::childFinished);
  }

  @Override
  public synchronized void executionSkipped(TestIdentifier identifier, String reason) {
    if (identifier.isTest()) {
      Instant now = Instant.now();
      Selector selector = JunitSelectors.of(plan, identifier);
      Windows.write(JunitIds.of(plan, identifier), selector, now, now, Windows.SKIPPED);
    }
    plan.getChildren(identifier).forEach(child -> executionSkipped(child, reason));
  }

  private Optional<Node> parent(TestIdentifier identifier) {
    return identifier.getParentId().map(running::get);
  }

  private static String status(TestExecutionResult result) {
    switch (result.getStatus()) {
      case SUCCESSFUL:
        return Windows.PASSED;
      case ABORTED:
        return Windows.SKIPPED;
      default:
        return Windows.FAILED;
    }
  }

  /** A test, or a container. A container is in set-up whenever none of its children runs. */
  private static final class Node {
    private final String id;
    private final Selector selector;
    private final CurrentTest.Scope scope;
    private Instant since = Instant.now();
    private int runningChildren;

    Node(String id, Selector selector) {
      this.id = id;
      this.selector = selector;
      this.scope = CurrentTest.enter(id);
    }

    void childStarted() {
      runningChildren++;
      if (runningChildren == 1 && CurrentTest.SETUP.equals(id)) {
        Windows.write(id, selector, since, Instant.now(), Windows.PASSED);
      }
    }

    void childFinished() {
      runningChildren--;
      if (CurrentTest.SETUP.equals(id)) {
        since = Instant.now();
      }
    }

    void finish(String status) {
      CurrentTest.leave(scope);
      Windows.write(id, selector, since, Instant.now(), status);
    }
  }
}
