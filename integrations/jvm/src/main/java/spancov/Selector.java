package spancov;

import java.util.StringJoiner;

/**
 * What a build tool must be told to run one test again. spancov writes its filters from this alone,
 * and runs every test where one has none, so a selector is left out rather than guessed.
 */
final class Selector {
  static final Selector NONE = new Selector();

  private final StringJoiner fields = new StringJoiner(",", "{", "}");

  private Selector() {}

  /** All tests of a class, by its binary name. */
  static Selector ofClass(String className) {
    return ofKind("jvm").with("class", className);
  }

  static Selector ofMethod(String className, String method) {
    return ofClass(className).with("method", method);
  }

  /** A method under JUnit 4's {@code Parameterized}, which Surefire knows as {@code method[0]}. */
  static Selector ofRows(String className, String method) {
    Selector selector = ofMethod(className, method);
    selector.fields.add("\"rows\":true");
    return selector;
  }

  /** A Cucumber scenario. {@code feature} and {@code runnerClass} are null if unknown. */
  static Selector ofScenario(String feature, String name, String runnerClass) {
    return ofKind("cucumber")
        .with("feature", feature)
        .with("name", name)
        .with("class", runnerClass);
  }

  String toJson() {
    return fields.toString();
  }

  private static Selector ofKind(String kind) {
    return new Selector().with("kind", kind).with("plugin", MavenFork.PLUGIN.orElse(null));
  }

  private Selector with(String field, String value) {
    if (value != null) {
      fields.add(Windows.field(field, value));
    }
    return this;
  }
}
