package shop.contracts;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The handlers' own account of when they ran. Each test buys under its own id, which travels in
 * every call and message, so this account owes nothing to tracing.
 */
public final class HandlerLog {
  private static final Logger LOG = LoggerFactory.getLogger(HandlerLog.class);

  private HandlerLog() {}

  public static void ran(String endpoint, String buyer) {
    LOG.info("handler\t{}\t{}", buyer, endpoint);
  }
}
