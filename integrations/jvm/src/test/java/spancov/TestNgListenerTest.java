package spancov;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static spancov.Fork.mark;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.io.TempDir;
import org.testng.IRetryAnalyzer;
import org.testng.ITestResult;
import org.testng.annotations.AfterClass;
import org.testng.annotations.AfterMethod;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

class TestNgListenerTest {
  @TempDir Path folder;

  @org.junit.jupiter.api.Test
  void setUpOfAClassIsNoTestButSetUpOfAMethodIs() throws Exception {
    Fork fork = Fork.run(folder, "testng", Life.class);
    assertEquals(
        List.of(
            "afterClass (setup)",
            "afterMethod Life.first",
            "afterMethod Life.timed",
            "beforeClass (setup)",
            "beforeMethod Life.first",
            "beforeMethod Life.timed",
            "first Life.first",
            "timed Life.timed"),
        fork.marks());
    assertEquals(List.of("Life.first passed", "Life.timed passed"), fork.tests());
    fork.assertNoOverlap();
  }

  @org.junit.jupiter.api.Test
  void rowsAreTestsOfTheirOwnButRetriesAreNot() throws Exception {
    Fork fork = Fork.run(folder, "testng", Kinds.class);
    assertEquals(
        List.of(
            "Kinds.depends skipped",
            "Kinds.fails failed",
            "Kinds.flaky failed",
            "Kinds.flaky passed",
            "Kinds.rows[1] passed",
            "Kinds.rows[2] failed"),
        fork.tests());
    assertEquals(JunitListenerTest.selector(Kinds.class, "rows"), fork.selector("rows[2]"));
  }

  @org.junit.jupiter.api.Test
  void parallelRowsKeepTheirIds() throws Exception {
    assertEquals(
        List.of("row Pair.meets[1]", "row Pair.meets[2]"),
        Fork.run(folder, "testng", Pair.class).marks());
  }

  public static class Life {
    @BeforeClass
    public void beforeClass() {
      mark("beforeClass");
    }

    @BeforeMethod
    public void beforeMethod() {
      mark("beforeMethod");
    }

    @Test
    public void first() {
      mark("first");
    }

    @Test(timeOut = 60_000)
    public void timed() {
      mark("timed");
    }

    @AfterMethod
    public void afterMethod() {
      mark("afterMethod");
    }

    @AfterClass
    public void afterClass() {
      mark("afterClass");
    }
  }

  public static class Once implements IRetryAnalyzer {
    private int failures;

    @Override
    public boolean retry(ITestResult result) {
      failures++;
      return failures == 1;
    }
  }

  public static class Kinds {
    private int tries;

    @BeforeMethod
    public void beforeMethod() {
      mark("beforeMethod");
    }

    @Test(groups = "failing")
    public void fails() {
      fail();
    }

    @Test(dependsOnGroups = "failing")
    public void depends() {}

    @Test(retryAnalyzer = Once.class)
    public void flaky() {
      tries++;
      assertTrue(tries > 1);
    }

    @DataProvider
    public Object[] numbers() {
      return new Object[] {1, 2};
    }

    @Test(dataProvider = "numbers")
    public void rows(int row) {
      assertEquals(1, row);
    }
  }

  public static class Pair {
    private final CyclicBarrier both = new CyclicBarrier(2);

    @DataProvider(parallel = true)
    public Object[] labels() {
      return new Object[] {"row", "row"};
    }

    @Test(dataProvider = "labels")
    public void meets(String label) throws Exception {
      both.await(60, TimeUnit.SECONDS);
      mark(label);
      both.await(60, TimeUnit.SECONDS);
    }
  }
}
