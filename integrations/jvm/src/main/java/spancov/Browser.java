package spancov;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonList;
import static java.util.Collections.singletonMap;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.openqa.selenium.WebDriver;
import org.openqa.selenium.bidi.BiDi;
import org.openqa.selenium.bidi.Command;
import org.openqa.selenium.bidi.HasBiDi;
import org.openqa.selenium.chromium.HasCdp;

/**
 * Changes what a browser sends with its requests. The commands are sent by name, since Selenium's
 * classes for them are tied to a version of the browser or of Selenium.
 */
interface Browser {
  void setUserAgent(String userAgent);

  void setHeaders(Map<String, String> headers);

  /** Nothing if the driver speaks neither protocol. */
  static Optional<Browser> behind(WebDriver driver) {
    if (driver instanceof HasCdp) {
      return Optional.of(new OverDevTools((HasCdp) driver));
    }
    return driver instanceof HasBiDi ? OverBiDi.connect((HasBiDi) driver) : Optional.empty();
  }

  /** Chrome, Chromium and Edge. A command applies to the current window. */
  final class OverDevTools implements Browser {
    private final HasCdp driver;

    private OverDevTools(HasCdp driver) {
      this.driver = driver;
    }

    @Override
    public void setUserAgent(String userAgent) {
      driver.executeCdpCommand(
          "Emulation.setUserAgentOverride", singletonMap("userAgent", userAgent));
    }

    @Override
    public void setHeaders(Map<String, String> headers) {
      driver.executeCdpCommand("Network.enable", emptyMap());
      driver.executeCdpCommand("Network.setExtraHTTPHeaders", singletonMap("headers", headers));
    }
  }

  /** Firefox, and any other browser with WebDriver BiDi. A command applies to all windows. */
  final class OverBiDi implements Browser {
    private final BiDi connection;

    private OverBiDi(BiDi connection) {
      this.connection = connection;
    }

    // What replaces this method is missing from most releases of Selenium 4.
    @SuppressWarnings({"deprecation", "removal"})
    private static Optional<Browser> connect(HasBiDi driver) {
      return driver.maybeGetBiDi().map(OverBiDi::new);
    }

    @Override
    public void setUserAgent(String userAgent) {
      send("emulation.setUserAgentOverride", "userAgent", userAgent);
    }

    @Override
    public void setHeaders(Map<String, String> headers) {
      List<Object> list = new ArrayList<>();
      headers.forEach(
          (name, text) ->
              list.add(pairs("name", name, "value", pairs("type", "string", "value", text))));
      send("network.setExtraHeaders", "headers", list);
    }

    private void send(String command, String key, Object value) {
      connection.send(
          new Command<Void>(command, pairs(key, value, "userContexts", singletonList("default"))));
    }

    private static Map<String, Object> pairs(
        String key, Object value, String otherKey, Object otherValue) {
      Map<String, Object> map = new HashMap<>();
      map.put(key, value);
      map.put(otherKey, otherValue);
      return map;
    }
  }
}
