package spancov;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.openqa.selenium.By;
import org.openqa.selenium.JavascriptExecutor;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.UnexpectedAlertBehaviour;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.remote.RemoteWebDriver;

/** One driver for all tests of a browser, on a page that shows the headers that asked for it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TaggedDriverIT {
  private HttpServer server;
  private WebDriver driver;
  private String page;

  static class ChromeIT extends TaggedDriverIT {
    private ChromeDriverService service;

    @Override
    WebDriver startBrowser() throws IOException {
      File chromedriver = new File(System.getenv("SE_CHROMEDRIVER"));
      service = new ChromeDriverService.Builder().usingDriverExecutable(chromedriver).build();
      service.start();
      var options = new ChromeOptions().addArguments("--headless", "--no-sandbox");
      return new RemoteWebDriver(service.getUrl(), options);
    }

    @Override
    void stopBrowser() {
      super.stopBrowser();
      service.stop();
    }
  }

  static class FirefoxIT extends TaggedDriverIT {
    @Override
    WebDriver startBrowser() {
      var options = new FirefoxOptions().setBinary(System.getenv("FIREFOX")).enableBiDi();
      options.setUnhandledPromptBehaviour(UnexpectedAlertBehaviour.IGNORE);
      return new FirefoxDriver(options.addArguments("-headless"));
    }
  }

  abstract WebDriver startBrowser() throws IOException;

  void stopBrowser() {
    driver.quit();
  }

  @BeforeAll
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName(null), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String name = exchange.getRequestURI().getPath().substring(1);
          String value = String.valueOf(exchange.getRequestHeaders().getFirst(name));
          exchange.getResponseHeaders().add("Content-Type", "text/plain");
          exchange.sendResponseHeaders(200, 0);
          exchange.getResponseBody().write(value.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    page = "http://localhost:" + server.getAddress().getPort();
    driver = TaggedDriver.of(startBrowser(), Carrier.SKYWALKING);
    assertSends("%28setup%29");
  }

  @AfterAll
  void stop() {
    stopBrowser();
    server.stop(0);
  }

  @Test
  void sendsSkyWalkingTheTestInANewTraceEachTime() {
    String[] pair = header("sw8-correlation").split(":");
    assertEquals(List.of("test.id", id("sendsSkyWalkingTheTestInANewTraceEachTime")), decode(pair));
    String[] parts = header("sw8").split("-");
    assertEquals(List.of(8, "1", "0"), List.of(parts.length, parts[0], parts[3]));
    assertNotEquals(parts[1], header("sw8").split("-")[1]);
  }

  @RepeatedTest(2)
  void followsTheTest(RepetitionInfo repetition) {
    assertSends(id("followsTheTest%5B" + repetition.getCurrentRepetition() + "%5D"));
  }

  @Test
  void followsTheWindow() {
    String first = driver.getWindowHandle();
    header("User-Agent");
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

  private String id(String method) {
    return getClass().getName() + "." + method;
  }

  private static List<String> decode(String[] words) {
    return Stream.of(words)
        .map(word -> new String(Base64.getDecoder().decode(word), UTF_8))
        .toList();
  }

  private String header(String name) {
    driver.get(page + "/" + name);
    return driver.findElement(By.tagName("body")).getText();
  }

  private void assertSends(String id) {
    String agent = header("User-Agent");
    assertTrue(agent.startsWith("Mozilla/5.0 "), agent);
    assertEquals("test.id/" + id.replace("$", "%24"), agent.substring(agent.indexOf("test.id/")));
  }
}
