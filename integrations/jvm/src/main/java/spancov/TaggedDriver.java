package spancov;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.logging.Logger;
import org.openqa.selenium.Alert;
import org.openqa.selenium.JavascriptExecutor;
import org.openqa.selenium.WebDriver;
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
   * @param driver Chrome, Chromium or Edge, local or remote. Any other is returned as it is, with a
   *     warning, and its requests go to tests by time.
   */
  public static WebDriver of(WebDriver driver) {
    WebDriver inner = driver;
    while (!(inner instanceof HasCdp) && inner instanceof WrapsDriver) {
      inner = ((WrapsDriver) inner).getWrappedDriver();
    }
    if (!(inner instanceof HasCdp) && inner instanceof RemoteWebDriver) {
      inner = new Augmenter().augment(inner);
    }
    if (inner instanceof HasCdp) {
      Object base = ((JavascriptExecutor) inner).executeScript("return navigator.userAgent");
      return new Tagger((HasCdp) inner, String.valueOf(base)).decorate(driver);
    }
    Logger.getLogger(TaggedDriver.class.getName())
        .warning(() -> "spancov can tag only Chrome, Chromium and Edge, not " + driver);
    return driver;
  }

  private static final class Tagger extends WebDriverDecorator<WebDriver> {
    /** These must work while an alert is open or the window is closed, when tagging would fail. */
    private static final List<String> WITHOUT_PAGE =
        Arrays.asList("quit", "close", "switchTo", "getWindowHandle", "getWindowHandles");

    private final HasCdp browser;
    private final String base;

    /** What the current window sends. Each window has a user agent of its own. */
    private String applied = "";

    Tagger(HasCdp browser, String base) {
      this.browser = browser;
      this.base = base;
    }

    @Override
    public synchronized void beforeCall(Decorated<?> target, Method method, Object[] arguments) {
      String wanted = CurrentTest.userAgent(base);
      if (target.getOriginal() instanceof WebDriver.TargetLocator) {
        applied = "";
      } else if (!wanted.equals(applied) && needsPage(target, method)) {
        // Unlike the DevTools classes, this is not tied to a version of the browser.
        browser.executeCdpCommand(
            "Emulation.setUserAgentOverride", Collections.singletonMap("userAgent", wanted));
        applied = wanted;
      }
    }

    private static boolean needsPage(Decorated<?> target, Method method) {
      return !(target.getOriginal() instanceof Alert)
          && !Object.class.equals(method.getDeclaringClass())
          && !WITHOUT_PAGE.contains(method.getName());
    }
  }
}
