package shop.common;

import io.opentelemetry.api.trace.Span;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The handlers' own account of when they ran, which spancov's reports are checked against. */
public final class HandlerLog {
  private static final Logger LOG = LoggerFactory.getLogger(HandlerLog.class);

  private HandlerLog() {}

  /** Each handler calls this first, with its own method and path. */
  public static void ran(String endpoint) {
    LOG.info("handler\t{}\t{}", Span.current().getSpanContext().getTraceId(), endpoint);
  }
}
