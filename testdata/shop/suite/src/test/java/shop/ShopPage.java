package shop;

import static org.openqa.selenium.support.ui.ExpectedConditions.presenceOfElementLocated;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.support.ui.WebDriverWait;
import spancov.TaggedDriver;

/** The shop in a browser. The tests of a class share one, and each is a new customer. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ShopPage {
  private static final String URL = System.getProperty("shop.url", "http://127.0.0.1:8080");

  String customer = "keeper";
  private WebDriver driver;

  @BeforeAll
  void startBrowser() {
    // Chromium's sandbox does not start as root, which is usual in containers.
    ChromeOptions options = new ChromeOptions().addArguments("--headless", "--no-sandbox");
    driver = TaggedDriver.of(new ChromeDriver(options));
  }

  @BeforeEach
  void becomeNewCustomer() {
    customer = UUID.randomUUID().toString();
    driver.manage().deleteAllCookies();
  }

  @AfterAll
  void stopBrowser() {
    driver.quit();
  }

  void open(String view) {
    visit("/?customer=" + customer + "&view=" + view);
    awaitAnswers();
  }

  void visit(String path) {
    driver.get(URL + path);
  }

  void follow(String link) {
    driver.get(driver.findElement(By.linkText(link)).getDomProperty("href"));
  }

  /** Fills in the login form that the browser shows, and waits for the page that follows. */
  void logIn() {
    type("username", "customer");
    type("password", "oolong");
    driver.findElement(By.tagName("button")).click();
    await("h1");
  }

  void click(String id) {
    driver.findElement(By.id(id)).click();
    awaitAnswers();
  }

  void type(String id, String text) {
    driver.findElement(By.id(id)).sendKeys(text);
  }

  String text(String id) {
    return driver.findElement(By.id(id)).getText();
  }

  List<String> texts(String selector) {
    return driver.findElements(By.cssSelector(selector)).stream().map(WebElement::getText).toList();
  }

  void addToCart(String sku) {
    open("product&sku=" + sku);
    click("add");
  }

  void awaitAnswers() {
    await("main[aria-busy=false]");
  }

  private void await(String selector) {
    new WebDriverWait(driver, Duration.ofMinutes(2), Duration.ofMillis(100))
        .until(presenceOfElementLocated(By.cssSelector(selector)));
  }
}
