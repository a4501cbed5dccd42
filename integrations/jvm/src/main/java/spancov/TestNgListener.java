package spancov;

import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.testng.IConfigurationListener;
import org.testng.IExecutionListener;
import org.testng.IInvokedMethod;
import org.testng.IInvokedMethodListener;
import org.testng.ITestContext;
import org.testng.ITestListener;
import org.testng.ITestNGMethod;
import org.testng.ITestResult;

/**
 * Follows TestNG's tests. TestNG finds it on the class path.
 *
 * <p>A test's window takes in its {@code @BeforeMethod} and {@code @AfterMethod}. No event marks
 * the last of those, so a window is written when its thread turns to something else.
 *
 * <p>The agent compiles this class against the suite's own TestNG, which may be version 6. That has
 * no default methods, and does not say which test a {@code @BeforeMethod} prepares.
 */
public final class TestNgListener
    implements IExecutionListener, IConfigurationListener, IInvokedMethodListener, ITestListener {
  private final Map<Thread, Attempt> attempts = new HashMap<>();
  private final Map<Thread, CurrentTest.Scope> scopes = new HashMap<>();
  private final Map<String, Integer> invocations = new HashMap<>();
  private CurrentTest.Scope execution;
  private boolean namesTestsAhead;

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

  /** Overrides a method that only later versions have. */
  public synchronized void beforeConfiguration(ITestResult result, ITestNGMethod test) {
    namesTestsAhead = true;
    configure(result.getMethod(), test);
  }

  @Override
  public synchronized void onTestStart(ITestResult result) {
    begin(result.getMethod());
  }

  @Override
  public synchronized void beforeInvocation(IInvokedMethod method, ITestResult result) {
    if (!namesTestsAhead && method.isConfigurationMethod()) {
      configure(method.getTestMethod(), null);
    }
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
    conclude(result, wasRetried(result) ? Windows.FAILED : Windows.SKIPPED);
  }

  @Override
  public void onStart(ITestContext context) {}

  @Override
  public void onFinish(ITestContext context) {}

  @Override
  public void onConfigurationSuccess(ITestResult result) {}

  @Override
  public void onConfigurationFailure(ITestResult result) {}

  @Override
  public void onConfigurationSkip(ITestResult result) {}

  /** A method of set-up is about to run. {@code test} is the one that it is for, or null. */
  private void configure(ITestNGMethod method, ITestNGMethod test) {
    Attempt last = attempts.get(Thread.currentThread());
    if (!method.isBeforeMethodConfiguration()) {
      if (!method.isAfterMethodConfiguration()) {
        turnTo(new Attempt(CurrentTest.SETUP, null));
      }
    } else if (test != null) {
      begin(test);
    } else if (last == null || !last.preparesNextTest) {
      turnTo(new Attempt(CurrentTest.SETUP, null)).preparesNextTest = true;
    }
  }

  private synchronized void conclude(ITestResult result, String status) {
    Attempt attempt = begin(result.getMethod());
    attempt.status = status;
    attempt.isConcluded = true;
    attempt.willBeRetried = wasRetried(result);
  }

  /** The attempt at {@code test} that this thread is in, or else a new one. */
  private Attempt begin(ITestNGMethod test) {
    Attempt last = attempts.get(Thread.currentThread());
    boolean isSameMethod = last != null && last.test != null && name(test).equals(name(last.test));
    if (isSameMethod && !last.isConcluded) {
      return last;
    }
    Attempt next = new Attempt(isSameMethod && last.willBeRetried ? last.id : newId(test), test);
    if (last != null && last.preparesNextTest) {
      next.start = attempts.remove(Thread.currentThread()).start;
    }
    return turnTo(next);
  }

  private String newId(ITestNGMethod test) {
    int number = invocations.merge(name(test), 1, Integer::sum);
    boolean hasParameters = test.getConstructorOrMethod().getParameterTypes().length > 0;
    boolean hasRows = ask(ITestNGMethod.class, test, "isDataDriven").orElse(hasParameters);
    boolean isNumbered = number > 1 || hasRows || test.getInvocationCount() > 1;
    return isNumbered ? name(test) + "[" + number + "]" : name(test);
  }

  private static String name(ITestNGMethod test) {
    return className(test) + "." + test.getMethodName();
  }

  private static String className(ITestNGMethod test) {
    return test.getTestClass().getRealClass().getName();
  }

  private static boolean wasRetried(ITestResult result) {
    return ask(ITestResult.class, result, "wasRetried").orElse(false);
  }

  /** The answer of a method that TestNG 6 lacks. */
  private static <T> Optional<Boolean> ask(Class<T> type, T target, String method) {
    try {
      return Optional.of((Boolean) type.getMethod(method).invoke(target));
    } catch (ReflectiveOperationException absent) {
      return Optional.empty();
    }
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
      ITestNGMethod test = attempt.test;
      Selector selector =
          test == null ? Selector.NONE : Selector.ofMethod(className(test), test.getMethodName());
      Windows.write(attempt.id, selector, attempt.start, attempt.end, attempt.status);
    }
  }

  /** One try at a test, or one method of set-up. */
  private static final class Attempt {
    private final String id;

    /** Null for set-up. */
    private final ITestNGMethod test;

    private Instant start = Instant.now();
    private Instant end = start;
    private String status = Windows.PASSED;
    private boolean isConcluded;
    private boolean willBeRetried;
    private boolean preparesNextTest;

    Attempt(String id, ITestNGMethod test) {
      this.id = id;
      this.test = test;
    }

    Attempt untilNow() {
      end = Instant.now();
      return this;
    }
  }
}
