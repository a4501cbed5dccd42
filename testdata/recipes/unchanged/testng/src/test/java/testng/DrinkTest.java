package testng;

import java.io.IOException;
import java.net.URL;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.BeforeMethod;
import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class DrinkTest {
  @DataProvider
  public Object[][] drinks() {
    return new Object[][] {{"/tea"}, {"/coffee"}};
  }

  @BeforeClass
  public void open() throws IOException {
    get("/open");
  }

  @BeforeMethod
  public void greet() throws IOException {
    get("/greet");
  }

  @Test(dataProvider = "drinks")
  public void orders(String drink) throws IOException {
    get(drink);
  }

  @AfterClass
  public void close() throws IOException {
    get("/close");
  }

  private static void get(String path) throws IOException {
    new URL(System.getenv("KIOSK_URL") + path).openStream().close();
  }
}
