package shop.common;

import io.opentelemetry.api.trace.Span;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A service's own account of each request, which spancov's reports are checked against. */
final class RequestLog {
  private static final Logger LOG = LoggerFactory.getLogger(RequestLog.class);

  private RequestLog() {}

  static String currentTrace() {
    return Span.current().getSpanContext().getTraceId();
  }

  static void write(String trace, String method, Object route, String userAgent) {
    LOG.info(
        "request\t{}\t{}\t{}\t{}",
        trace,
        method,
        Objects.toString(route, "-"),
        Objects.toString(userAgent, "-"));
  }
}
