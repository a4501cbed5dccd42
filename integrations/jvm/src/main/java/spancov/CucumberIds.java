package spancov;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.platform.launcher.TestIdentifier;

/** Names Cucumber's tests {@code Feature.Rule.Scenario[row]}, as spancov reads its Messages. */
final class CucumberIds {
  /** The numbers of a row's table and of the row, which hold whichever rows are run. */
  private static final Pattern ROW = Pattern.compile("#(\\d+\\.\\d+)");

  private CucumberIds() {}

  /** The id of the last of the nodes, which lead down from its feature. */
  static String of(Iterable<TestIdentifier> path) {
    StringBuilder id = new StringBuilder();
    String above = "";
    for (TestIdentifier node : path) {
      // The long naming strategy repeats the name of the node above.
      String shown = node.getDisplayName();
      String name = shown.startsWith(above) ? shown.substring(above.length()) : shown;
      above = shown + " - ";
      Matcher row = ROW.matcher(name);
      if (is("example", node) && row.find()) {
        id.append('[').append(row.group(1).replaceFirst("^1\\.", "")).append(']');
      } else if (!is("examples", node)) {
        id.append(id.length() == 0 ? "" : ".").append(name);
      }
    }
    return id.toString();
  }

  private static boolean is(String type, TestIdentifier node) {
    return node.getUniqueId().matches(".*\\[" + type + ":\\d+]");
  }
}
