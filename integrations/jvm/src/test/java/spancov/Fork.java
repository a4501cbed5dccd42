package spancov;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.openqa.selenium.json.Json;
import org.testng.TestNG;

/** A sample class, run by its real framework in a JVM of its own. Nothing names the listeners. */
record Fork(List<String> output, List<Row> rows) {
  record Row(
      String test, Instant start, Instant end, String status, String module, Object selector) {}

  public static void main(String[] arguments) throws ClassNotFoundException {
    Class<?> sample = Class.forName(arguments[1]);
    if ("junit".equals(arguments[0])) {
      var request = LauncherDiscoveryRequestBuilder.request().selectors(selectClass(sample));
      LauncherFactory.create().execute(request.build());
    } else {
      TestNG testNg = new TestNG(false);
      testNg.setTestClasses(new Class<?>[] {sample});
      testNg.run();
    }
  }

  /** Stands for a request: tells when it was made, and under which id. */
  static void mark(String label) {
    System.out.printf("mark\t%s\t%s\t%s%n", label, CurrentTest.id().orElse("-"), Instant.now());
  }

  static void markFromAnotherThread(String label) {
    CompletableFuture.runAsync(() -> mark(label), work -> new Thread(work).start()).join();
  }

  static Fork run(Path folder, String framework, Class<?> sample) throws Exception {
    return run(folder, Map.of(), framework, sample.getName());
  }

  static Fork run(Path folder, Map<String, String> variables, String... arguments)
      throws IOException, InterruptedException {
    String java = System.getProperty("java.home") + "/bin/java";
    String classes = System.getProperty("java.class.path");
    var command = new ArrayList<>(List.of(java, "-XX:TieredStopAtLevel=1", "-cp", classes));
    command.add(Fork.class.getName());
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("SPANCOV_"));
    builder.environment().putAll(variables);
    Process process = builder.start();
    List<String> output = process.inputReader().lines().toList();
    assertEquals(0, process.waitFor(), String.join("\n", output));
    String windows = variables.getOrDefault("SPANCOV_TESTS_DIR", "target/spancov-tests");
    return new Fork(output, read(folder.resolve(windows)));
  }

  /** Each test's row as "id status", without the sample's package and outer class, sorted. */
  List<String> tests() {
    return rows.stream()
        .filter(row -> !"(setup)".equals(row.test))
        .map(row -> shorten(row.test) + " " + row.status)
        .sorted()
        .toList();
  }

  /** The selector of the test whose id ends so. */
  Object selector(String id) {
    return rows.stream().filter(row -> row.test.endsWith(id)).findFirst().orElseThrow().selector;
  }

  /** Each mark as "label id", sorted. A window of that id must hold it. */
  List<String> marks() {
    List<String> marks = new ArrayList<>();
    for (String line : output.stream().filter(text -> text.startsWith("mark\t")).toList()) {
      String[] fields = line.split("\t");
      assertTrue(idsAt(Instant.parse(fields[3])).contains(fields[2]), line + " in " + rows);
      marks.add(fields[1] + " " + shorten(fields[2]));
    }
    return marks.stream().sorted().toList();
  }

  void assertNoOverlap() {
    for (Row row : rows) {
      assertTrue(idsAt(row.start).size() <= 1, row + " in " + rows);
    }
  }

  private List<String> idsAt(Instant time) {
    return rows.stream()
        .filter(row -> !row.start.isAfter(time) && row.end.isAfter(time))
        .map(Row::test)
        .toList();
  }

  private static String shorten(String id) {
    return id.replaceFirst("^spancov\\.\\w+\\$", "");
  }

  private static List<Row> read(Path folder) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (var files = Files.newDirectoryStream(folder, "*.jsonl")) {
      for (Path file : files) {
        for (String line : Files.readAllLines(file)) {
          Map<String, Object> row = new Json().toType(line, Json.MAP_TYPE);
          rows.add(
              new Row(
                  (String) row.get("test"),
                  Instant.parse((String) row.get("start")),
                  Instant.parse((String) row.get("end")),
                  (String) row.get("status"),
                  (String) row.get("module"),
                  row.get("selector")));
        }
      }
    }
    return rows;
  }
}
