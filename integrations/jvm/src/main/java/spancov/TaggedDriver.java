package spancov;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.logging.Logger;
import org.openqa.selenium.Alert;
import org.openqa.selenium.JavascriptExecutor;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WrapsDriver;
import org.openqa.selenium.chromium.HasCdp;
import org.openqa.selenium.remote.Augmenter;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.support.decorators.Decorated;
import org.openqa.selenium.support.decorators.WebDriverDecorator;

/** Puts the running test's id in a browser's user agent. */
public final class TaggedDriver {
  private TaggedDriver() {}

  /**
   * A driver that names the calling thread's test before each command, so tests may share it.
   *
   * @param driver Chrome, Chromium or Edge, or Firefox with BiDi enabled; local or remote. Any
   *     other is returned as it is, with a warning, and its requests go to tests by time.
   */
  public static WebDriver of(WebDriver driver) {
    return of(driver, null);
  }

  /** The same, with the headers of {@code carrier} beside the user agent. */
  public static WebDriver of(WebDriver driver, Carrier carrier) {
    WebDriver inner = driver;
    while (!(inner instanceof HasCdp) && inner instanceof WrapsDriver) {
      inner = ((WrapsDriver) inner).getWrappedDriver();
    }
    if (!(inner instanceof HasCdp) && inner instanceof RemoteWebDriver) {
      inner = new Augmenter().augment(inner);
    }
    Optional<Browser> browser = Browser.behind(inner);
    if (!browser.isPresent()) {
      return untagged(driver, "for Firefox, call enableBiDi() on its options");
    }
    Object base = ((JavascriptExecutor) inner).executeScript("return navigator.userAgent");
    Tagger tagger = new Tagger(browser.get(), String.valueOf(base), carrier);
    try {
      tagger.tag();
    } catch (WebDriverException refused) {
      return untagged(driver, "the browser may be too old: " + refused.getRawMessage());
    }
    return tagger.decorate(driver);
  }

  private static WebDriver untagged(WebDriver driver, String cause) {
    Logger.getLogger(TaggedDriver.class.getName())
        .warning("spancov cannot tag " + driver + ", so its requests go by time; " + cause);
    return driver;
  }

  private static final class Tagger extends WebDriverDecorator<WebDriver> {
    /** These must work while an alert is open or the window is closed, when tagging would fail. */
    private static final List<String> WITHOUT_PAGE =
        Arrays.asList("quit", "close", "switchTo", "getWindowHandle", "getWindowHandles");

    private final Browser browser;
    private final String base;

    /** Null where the user agent is enough. */
    private final Carrier carrier;

    /** What the current window sends. Each window may have a user agent of its own. */
    private String applied = "";

    Tagger(Browser browser, String base, Carrier carrier) {
      this.browser = browser;
      this.base = base;
      this.carrier = carrier;
    }

    @Override
    public synchronized void beforeCall(Decorated<?> target, Method method, Object[] arguments) {
      if (target.getOriginal() instanceof WebDriver.TargetLocator) {
        applied = "";
      } else if (needsPage(target, method)) {
        tag();
      }
    }

    void tag() {
      String wanted = CurrentTest.userAgent(base);
      if (!wanted.equals(applied)) {
        browser.setUserAgent(wanted);
        applied = wanted;
      }
      // Each command gets a trace of its own, since a store cuts a long one short.
      if (carrier != null) {
        browser.setHeaders(carrier.headers());
      }
    }

    private static boolean needsPage(Decorated<?> target, Method method) {
      return !(target.getOriginal() instanceof Alert)
          && !Object.class.equals(method.getDeclaringClass())
          && !WITHOUT_PAGE.contains(method.getName());
    }
  }
}
