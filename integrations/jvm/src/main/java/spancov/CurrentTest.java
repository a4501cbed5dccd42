package spancov;

import java.io.UnsupportedEncodingException;
import java.net.URLEncoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** The test that the calling thread works for, as the listeners have announced it. */
public final class CurrentTest {
  /** The id of work that counts for the suite and for no test. */
  static final String SETUP = "(setup)";

  /** The latest comes first. */
  private static final Deque<Scope> SCOPES = new ArrayDeque<>();

  private static boolean testsHaveOverlapped;

  private CurrentTest() {}

  /** The test's id, {@code (setup)} between tests, or nothing where no listener runs. */
  public static synchronized Optional<String> id() {
    for (Scope scope : SCOPES) {
      if (scope.thread.equals(Thread.currentThread())) {
        return Optional.of(scope.id);
      }
    }
    if (SCOPES.isEmpty()) {
      return Optional.empty();
    }
    // A thread that a test has started can be told to its test only while tests take turns.
    return Optional.of(testsHaveOverlapped ? SETUP : runningTest().orElse(SETUP));
  }

  /** {@code base} and the words that name the test and the run, in place of any earlier ones. */
  public static String userAgent(String base) {
    StringJoiner words = new StringJoiner(" ");
    words.add(base.replaceAll("(^| )test\\.(id|run)/\\S*", ""));
    tags().forEach((key, value) -> words.add(key + "/" + encode(value)));
    return words.toString().trim();
  }

  /** The ids of the test and of the run, under the keys that spancov looks for in a span. */
  static Map<String, String> tags() {
    Map<String, String> tags = new LinkedHashMap<>();
    id().ifPresent(id -> tags.put("test.id", id));
    Run.id().ifPresent(run -> tags.put("test.run", run));
    return tags;
  }

  /** Makes the calling thread work for {@code id} until {@link #leave}. Scopes nest. */
  static synchronized Scope enter(String id) {
    testsHaveOverlapped |= !SETUP.equals(id) && runningTest().isPresent();
    Scope scope = new Scope(id);
    SCOPES.push(scope);
    return scope;
  }

  static synchronized void leave(Scope scope) {
    SCOPES.remove(scope);
  }

  private static String encode(String text) {
    try {
      return URLEncoder.encode(text, "UTF-8").replace("+", "%20");
    } catch (UnsupportedEncodingException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private static Optional<String> runningTest() {
    return SCOPES.stream().map(scope -> scope.id).filter(id -> !SETUP.equals(id)).findFirst();
  }

  static final class Scope {
    private final Thread thread = Thread.currentThread();
    private final String id;

    private Scope(String id) {
      this.id = id;
    }
  }
}
