package spancov;

import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.testng.IConfigurationListener;
import org.testng.IExecutionListener;
import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.ITestListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;

/**
 * Follows TestNG's tests. TestNG finds it on the class path.
 *
 * <p>A test's window takes in its {@code @BeforeMethod} and {@code @AfterMethod}. No event marks
 * the last of those, so a window is written when its thread turns to something else.
 */
public final class TestNgListener
    implements IExecutionListener, IConfigurationListener, IInvokedMethodListener, ITestListener {
  private final Map<Thread, Attempt> attempts = new HashMap<>();
  private final Map<Thread, CurrentTest.Scope> scopes = new HashMap<>();
  private final Map<String, Integer> invocations = new HashMap<>();
  private CurrentTest.Scope execution;

  @Override
  public synchronized void onExecutionStart() {
    // As an engine of the JUnit Platform, TestNG is followed by the other listener.
    boolean isEngine =
        Arrays.stream(Thread.currentThread().getStackTrace())
            .anyMatch(frame -> frame.getClassName().startsWith("org.junit.support.testng."));
    execution = isEngine ? null : CurrentTest.enter(CurrentTest.SETUP);
  }

  @Override
  public synchronized void onExecutionFinish() {
    attempts.values().forEach(this::write);
    attempts.clear();
    CurrentTest.leave(execution);
  }

  @Override
  public synchronized void beforeConfiguration(ITestResult result, ITestNGMethod test) {
    if (result.getMethod().isBeforeMethodConfiguration() && test != null) {
      begin(test);
    } else if (!result.getMethod().isAfterMethodConfiguration()) {
      turnTo(new Attempt(CurrentTest.SETUP, null));
    }
  }

  @Override
  public synchronized void onTestStart(ITestResult result) {
    begin(result.getMethod());
  }

  @Override
  public synchronized void beforeInvocation(IInvokedMethod method, ITestResult result) {
    Attempt attempt = attempts.get(Thread.currentThread());
    if (attempt != null && execution != null) {
      CurrentTest.leave(scopes.put(Thread.currentThread(), CurrentTest.enter(attempt.id)));
    }
  }

  @Override
  public synchronized void afterInvocation(IInvokedMethod method, ITestResult result) {
    CurrentTest.leave(scopes.remove(Thread.currentThread()));
    attempts.computeIfPresent(Thread.currentThread(), (thread, attempt) -> attempt.untilNow());
  }

  @Override
  public void onTestSuccess(ITestResult result) {
    conclude(result, Windows.PASSED);
  }

  @Override
  public void onTestFailure(ITestResult result) {
    conclude(result, Windows.FAILED);
  }

  @Override
  public void onTestFailedButWithinSuccessPercentage(ITestResult result) {
    conclude(result, Windows.FAILED);
  }

  @Override
  public void onTestSkipped(ITestResult result) {
    // TestNG calls a failure that it will retry a skip.
    conclude(result, result.wasRetried() ? Windows.FAILED : Windows.SKIPPED);
  }

  private synchronized void conclude(ITestResult result, String status) {
    Attempt attempt = begin(result.getMethod());
    attempt.status = status;
    attempt.isConcluded = true;
    attempt.willBeRetried = result.wasRetried();
  }

  /** The attempt at {@code test} that this thread is in, or else a new one. */
  private Attempt begin(ITestNGMethod test) {
    String method = test.getTestClass().getRealClass().getName() + "." + test.getMethodName();
    Attempt last = attempts.get(Thread.currentThread());
    boolean isSameMethod = last != null && method.equals(last.method);
    if (isSameMethod && !last.isConcluded) {
      return last;
    }
    if (isSameMethod && last.willBeRetried) {
      return turnTo(new Attempt(last.id, method));
    }
    int number = invocations.merge(method, 1, Integer::sum);
    boolean isNumbered = number > 1 || test.isDataDriven() || test.getInvocationCount() > 1;
    return turnTo(new Attempt(isNumbered ? method + "[" + number + "]" : method, method));
  }

  private Attempt turnTo(Attempt next) {
    Attempt last = attempts.put(Thread.currentThread(), next);
    if (last != null) {
      write(last);
    }
    return next;
  }

  private void write(Attempt attempt) {
    if (execution != null) {
      Windows.write(attempt.id, attempt.start, attempt.end, attempt.status);
    }
  }

  /** One try at a test, or one method of set-up. */
  private static final class Attempt {
    private final String id;
    private final String method;
    private final Instant start = Instant.now();
    private Instant end = start;
    private String status = Windows.PASSED;
    private boolean isConcluded;
    private boolean willBeRetried;

    Attempt(String id, String method) {
      this.id = id;
      this.method = method;
    }

    Attempt untilNow() {
      end = Instant.now();
      return this;
    }
  }
}
