package spancov;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.launcher.TestIdentifier;

/** Names Cucumber's tests {@code Feature.Rule.Scenario[row]}, as spancov reads its Messages. */
final class CucumberIds {
  /** The numbers of a row's table and of the row, which hold whichever rows are run. */
  private static final Pattern ROW = Pattern.compile("#(\\d+\\.\\d+)");

  private CucumberIds() {}

  static boolean isScenario(TestIdentifier test) {
    return test.getUniqueId().contains("[engine:cucumber]");
  }

  /** The id of the last of the nodes, which lead down from its feature. */
  static String of(Iterable<TestIdentifier> path) {
    StringBuilder id = new StringBuilder();
    names(path)
        .forEach(
            (node, name) -> {
              Matcher row = ROW.matcher(name);
              if (is("example", node) && row.find()) {
                id.append('[').append(row.group(1).replaceFirst("^1\\.", "")).append(']');
              } else if (!is("examples", node)) {
                id.append(id.length() == 0 ? "" : ".").append(name);
              }
            });
    return id.toString();
  }

  /** Selects the scenario among the nodes, which for a row is its outline. */
  static Selector selector(Iterable<TestIdentifier> path, String runnerClass) {
    for (Map.Entry<TestIdentifier, String> named : names(path).entrySet()) {
      if (is("scenario", named.getKey())) {
        String uri = null;
        for (UniqueId.Segment part : UniqueId.parse(named.getKey().getUniqueId()).getSegments()) {
          uri = "feature".equals(part.getType()) ? part.getValue() : uri;
        }
        return Selector.ofScenario(uri, named.getValue(), runnerClass);
      }
    }
    return Selector.NONE;
  }

  /** Each node's own name. The long naming strategy repeats the name of the node above. */
  private static Map<TestIdentifier, String> names(Iterable<TestIdentifier> path) {
    Map<TestIdentifier, String> names = new LinkedHashMap<>();
    String above = "";
    for (TestIdentifier node : path) {
      String shown = node.getDisplayName();
      names.put(node, shown.startsWith(above) ? shown.substring(above.length()) : shown);
      above = shown + " - ";
    }
    return names;
  }

  private static boolean is(String type, TestIdentifier node) {
    return node.getUniqueId().matches(".*\\[" + type + ":\\d+]");
  }
}
