package junit4;

import java.io.IOException;
import java.net.URL;
import java.util.Arrays;
import java.util.List;
import org.junit.AfterClass;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class DrinkTest {
  @Parameterized.Parameter public String drink;

  @Parameterized.Parameters
  public static List<Object[]> drinks() {
    return Arrays.asList(new Object[][] {{"/tea"}, {"/coffee"}});
  }

  @BeforeClass
  public static void open() throws IOException {
    get("/open");
  }

  @Before
  public void greet() throws IOException {
    get("/greet");
  }

  @Test
  public void orders() throws IOException {
    get(drink);
  }

  @AfterClass
  public static void close() throws IOException {
    get("/close");
  }

  private static void get(String path) throws IOException {
    new URL(System.getenv("KIOSK_URL") + path).openStream().close();
  }
}
