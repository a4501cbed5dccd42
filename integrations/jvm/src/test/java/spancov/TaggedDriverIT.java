package spancov;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.JavascriptExecutor;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** One RemoteWebDriver for all tests, on a page that shows the user agent that asked for it. */
class TaggedDriverIT {
  private static HttpServer server;
  private static ChromeDriverService service;
  private static WebDriver driver;
  private static String page;

  @BeforeAll
  static void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName(null), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, 0);
          exchange
              .getResponseBody()
              .write(exchange.getRequestHeaders().getFirst("User-Agent").getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    page = "http://localhost:" + server.getAddress().getPort();

    File chromedriver = new File(System.getenv("SE_CHROMEDRIVER"));
    service = new ChromeDriverService.Builder().usingDriverExecutable(chromedriver).build();
    service.start();
    var options = new ChromeOptions().addArguments("--headless", "--no-sandbox");
    driver = TaggedDriver.of(new RemoteWebDriver(service.getUrl(), options));
    assertSends("%28setup%29");
  }

  @AfterAll
  static void stop() {
    driver.quit();
    service.stop();
    server.stop(0);
  }

  @RepeatedTest(2)
  void followsTheTest(RepetitionInfo repetition) {
    assertSends(id("followsTheTest%5B" + repetition.getCurrentRepetition() + "%5D"));
  }

  @Test
  void followsTheWindow() {
    String first = driver.getWindowHandle();
    driver.get(page);
    driver.switchTo().newWindow(WindowType.TAB);
    assertSends(id("followsTheWindow"));
    driver.close();
    driver.switchTo().window(first);
    assertSends(id("followsTheWindow"));
  }

  @Test
  void leavesAlertsAndExceptionsAlone() {
    ((JavascriptExecutor) driver).executeScript("alert('Sure?')");
    assertEquals("Sure?", driver.switchTo().alert().getText());
    driver.switchTo().alert().accept();
    assertThrows(NoSuchElementException.class, () -> driver.findElement(By.id("absent")));
  }

  @Test
  void leavesOtherBrowsersAlone() {
    Class<?>[] types = {WebDriver.class};
    var other = Proxy.newProxyInstance(types[0].getClassLoader(), types, (it, call, with) -> "it");
    assertSame(other, TaggedDriver.of((WebDriver) other));
  }

  private static String id(String method) {
    return "spancov.TaggedDriverIT." + method;
  }

  private static void assertSends(String id) {
    driver.get(page);
    String agent = driver.findElement(By.tagName("body")).getText();
    assertTrue(agent.startsWith("Mozilla/5.0 "), agent);
    assertEquals("test.id/" + id, agent.substring(agent.indexOf("test.id/")));
  }
}
