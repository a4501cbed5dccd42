package spancov;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;

/** Headers that carry a test's id to a tracer that does not record the user agent. */
public enum Carrier {
  /** SkyWalking's {@code sw8-correlation}, with the {@code sw8} without which agents ignore it. */
  SKYWALKING;

  /** The headers for a request of the calling thread's test. Each call begins a new trace. */
  public Map<String, String> headers() {
    StringJoiner correlation = new StringJoiner(",");
    CurrentTest.tags().forEach((key, value) -> correlation.add(base64(key) + ":" + base64(value)));
    Map<String, String> headers = new LinkedHashMap<>();
    if (correlation.length() > 0) {
      headers.put("sw8", newTrace());
      headers.put("sw8-correlation", correlation.toString());
    }
    return headers;
  }

  /**
   * The sampling flag, the trace, and the caller's segment, span, service, instance, endpoint and
   * target. The caller's names are fixed, since the server keeps metrics for each one that it sees.
   */
  private static String newTrace() {
    String caller = base64("spancov");
    return String.join("-", "1", newId(), newId(), "0", caller, caller, caller, caller);
  }

  private static String newId() {
    return base64(UUID.randomUUID().toString().replace("-", ""));
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
