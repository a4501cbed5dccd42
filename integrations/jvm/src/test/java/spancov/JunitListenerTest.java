package spancov;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static spancov.Fork.mark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JunitListenerTest {
  @TempDir Path folder;

  @Test
  void setUpOfAClassIsNoTestButSetUpOfAMethodIs() throws Exception {
    Fork fork = Fork.run(folder, "junit", Life.class);
    assertEquals(
        List.of(
            "afterAll (setup)",
            "afterEach Life.runs",
            "beforeAll (setup)",
            "beforeEach Life.runs",
            "helper Life.runs",
            "test Life.runs"),
        fork.marks());
    fork.assertNoOverlap();
  }

  @Test
  void everyKindOfTestHasItsOwnIdAndTheSelectorOfItsMethod() throws Exception {
    Fork fork = Fork.run(folder, "junit", Kinds.class);
    assertEquals(
        List.of(
            "Kinds$Inner.nested passed",
            "Kinds.disabled skipped",
            "Kinds.fails failed",
            "Kinds.fails#2 failed",
            "Kinds.generated[1] passed",
            "Kinds.inherited passed",
            "Kinds.rows[1] passed",
            "Kinds.rows[2] failed"),
        fork.tests());
    assertEquals(selector(Kinds.class, "rows"), fork.selector("rows[2]"));
    assertEquals(selector(Kinds.class, "generated"), fork.selector("generated[1]"));
    assertEquals(selector(Kinds.class, "inherited"), fork.selector("inherited"));
    assertEquals(selector(Kinds.Inner.class, "nested"), fork.selector("nested"));
    assertNull(fork.selector("(setup)"));
  }

  @Test
  void parallelTestsKeepTheirIds() throws Exception {
    Files.writeString(
        folder.resolve("options"),
        """
        -Djunit.jupiter.execution.parallel.enabled=true
        -Djunit.jupiter.execution.parallel.mode.default=concurrent
        -Djunit.jupiter.execution.parallel.config.strategy=fixed
        -Djunit.jupiter.execution.parallel.config.fixed.parallelism=4
        """);
    Fork fork = Fork.run(folder, Map.of("JDK_JAVA_OPTIONS", "@options"), "junit", name(Pair.class));
    assertEquals(List.of("1 Pair.meets[1]", "2 Pair.meets[2]"), fork.marks());
    assertTrue(fork.output().contains("helper (setup)"), fork.output().toString());
  }

  @Test
  void jvmsOfOneRunAddUpAndReplaceAnEarlierRun() throws Exception {
    Fork.run(folder, "junit", Life.class);
    Path notOurs = Files.writeString(folder.resolve("target/spancov-tests/mine.jsonl"), "");
    // This JVM stands for Maven, whose plugins give their forks different stamps.
    String surefire = "booter.jar target 2026-03-02T10-00-00_001-jvmRun1 settings";
    String failsafe = "booter.jar target 2026-03-02T10-05-00_001-jvmRun1 settings";
    assertEquals(1, Fork.run(folder, Map.of(), "junit", name(Life.class), surefire).tests().size());
    assertEquals(2, Fork.run(folder, Map.of(), "junit", name(Life.class), failsafe).tests().size());
    assertTrue(Files.exists(notOurs));
  }

  @Test
  void aGradleTaskReplacesOnlyItsOwnFiles() throws Exception {
    assertEquals(1, runAsGradle("test").tests().size());
    assertEquals(2, runAsGradle("e2e").tests().size());
    assertEquals(2, runAsGradle("test").tests().size());
  }

  /** Gradle empties a task's folder of results before it starts the task's JVMs. */
  private Fork runAsGradle(String task) throws Exception {
    Path results = Files.createDirectories(folder.resolve("test-results/" + task + "/binary"));
    Files.deleteIfExists(results.resolve("spancov-run"));
    String work = "-Dorg.gradle.internal.worker.tmpdir=tmp/" + task + "/work";
    return Fork.run(folder, Map.of("JDK_JAVA_OPTIONS", work), "junit", name(Life.class));
  }

  @Test
  void spancovRunNamesTheFolderAndTheRun() throws Exception {
    var variables = Map.of("SPANCOV_TESTS_DIR", "out/windows", "SPANCOV_RUN_ID", "run 7+");
    Fork.run(folder, variables, "junit", name(Life.class));
    Fork fork = Fork.run(folder, variables, "junit", name(Life.class));
    assertEquals(2, fork.tests().size());
    String agent = "Client/1 test.id/spancov.JunitListenerTest%24Life.runs test.run/run%207%2B";
    assertTrue(fork.output().contains(agent), fork.output().toString());
  }

  @Test
  void modulesThatShareTheFolderAreToldApart() throws Exception {
    Files.createDirectory(folder.resolve(".git"));
    var variables = Map.of("SPANCOV_TESTS_DIR", "../../windows", "SPANCOV_RUN_ID", "7");
    Path orders = Files.createDirectories(folder.resolve("orders/e2e"));
    Path stock = Files.createDirectories(folder.resolve("stock/e2e"));
    Fork.run(orders, variables, "junit", name(Life.class));
    var rows = Fork.run(stock, variables, "junit", name(Life.class)).rows();
    var modules = rows.stream().map(Fork.Row::module).distinct().sorted().toList();
    assertEquals(List.of("orders/e2e", "stock/e2e"), modules);
  }

  static Map<String, String> selector(Class<?> type, String method) {
    return Map.of("kind", "jvm", "class", type.getName(), "method", method);
  }

  private static String name(Class<?> sample) {
    return sample.getName();
  }

  static class Life {
    @BeforeAll
    static void beforeAll() {
      mark("beforeAll");
    }

    @BeforeEach
    void beforeEach() {
      mark("beforeEach");
    }

    @Test
    @DisplayName("not the id")
    void runs() {
      mark("test");
      Fork.markFromAnotherThread("helper");
      System.out.println(CurrentTest.userAgent("Client/1 test.id/stale"));
    }

    @AfterEach
    void afterEach() {
      mark("afterEach");
    }

    @AfterAll
    static void afterAll() {
      mark("afterAll");
    }
  }

  static class Base {
    @Test
    void inherited() {}
  }

  static class Kinds extends Base {
    @Test
    void fails() {
      fail();
    }

    @Test
    void fails(TestInfo overload) {
      fail();
    }

    @Test
    @Disabled
    void disabled() {}

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void rows(int row) {
      assertEquals(1, row);
    }

    @TestFactory
    List<DynamicTest> generated() {
      return List.of(dynamicTest("any", () -> {}));
    }

    @Nested
    class Inner {
      @Test
      void nested() {}
    }
  }

  static class Pair {
    private static final CyclicBarrier BOTH = new CyclicBarrier(2);

    @RepeatedTest(value = 2, name = "{currentRepetition}")
    void meets(TestInfo test) throws Exception {
      BOTH.await(60, TimeUnit.SECONDS);
      mark(test.getDisplayName());
      Thread helper = new Thread(() -> System.out.println("helper " + CurrentTest.id().get()));
      helper.start();
      helper.join();
      BOTH.await(60, TimeUnit.SECONDS);
    }
  }
}
