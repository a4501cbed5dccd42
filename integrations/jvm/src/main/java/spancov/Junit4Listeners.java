package spancov;

import java.lang.reflect.Method;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.runner.Description;
import org.junit.runner.Result;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/**
 * Follows JUnit 4's tests outside the JUnit Platform.
 *
 * <p>JUnit 4 looks for no listeners on the class path. So the agent of {@code spancov run} makes
 * each {@code RunNotifier} start with this list of listeners, in place of an empty one.
 */
public final class Junit4Listeners extends CopyOnWriteArrayList<RunListener> {
  private static final long serialVersionUID = 1;

  /** One for all notifiers, since one notifier may pass its events on to another. */
  private static final RunListener LISTENER = new Listener();

  /** Called by {@code RunNotifier}. */
  public Junit4Listeners() {
    add(LISTENER);
  }

  /** The time in which no test runs is set-up, such as a {@code @BeforeClass}. */
  private static final class Listener extends RunListener {
    private final Map<Description, Attempt> running = new HashMap<>();
    private Instant idleSince = Instant.now();

    Listener() {
      CurrentTest.enter(CurrentTest.SETUP);
    }

    @Override
    public synchronized void testStarted(Description test) {
      endSetUp();
      running.computeIfAbsent(test, Attempt::new);
    }

    @Override
    public void testFailure(Failure failure) {
      conclude(failure.getDescription(), Windows.FAILED);
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
      conclude(failure.getDescription(), Windows.SKIPPED);
    }

    @Override
    public synchronized void testFinished(Description test) {
      Attempt attempt = running.remove(test);
      if (attempt != null) {
        CurrentTest.leave(attempt.scope);
        idleSince = Instant.now();
        Windows.write(id(test), selector(test), attempt.start, idleSince, attempt.status);
      }
    }

    @Override
    public void testIgnored(Description test) {
      if (test.getMethodName() != null) {
        Instant now = Instant.now();
        Windows.write(id(test), selector(test), now, now, Windows.SKIPPED);
      }
    }

    @Override
    public synchronized void testRunFinished(Result result) {
      endSetUp();
    }

    private synchronized void conclude(Description test, String status) {
      Attempt attempt = running.get(test);
      if (attempt != null) {
        attempt.status = status;
      }
    }

    private void endSetUp() {
      if (running.isEmpty()) {
        Instant now = Instant.now();
        Windows.write(CurrentTest.SETUP, Selector.NONE, idleSince, now, Windows.PASSED);
        idleSince = now;
      }
    }
  }

  private static String id(Description test) {
    String method = test.getMethodName();
    return method == null ? test.getClassName() : test.getClassName() + "." + method;
  }

  /** A runner may describe its tests in any words, so they are checked against the class. */
  private static Selector selector(Description test) {
    Class<?> type = test.getTestClass();
    if (type == null) {
      return Selector.NONE;
    }
    String name = String.valueOf(test.getMethodName());
    for (Method method : type.getMethods()) {
      if (name.equals(method.getName())) {
        return Selector.ofMethod(type.getName(), name);
      }
      if (name.startsWith(method.getName() + "[")) {
        return Selector.ofRows(type.getName(), method.getName());
      }
    }
    return Selector.ofClass(type.getName());
  }

  private static final class Attempt {
    private final Instant start = Instant.now();
    private final CurrentTest.Scope scope;
    private String status = Windows.PASSED;

    Attempt(Description test) {
      scope = CurrentTest.enter(id(test));
    }
  }
}
