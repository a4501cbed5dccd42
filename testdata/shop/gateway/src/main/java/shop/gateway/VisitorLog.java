package shop.gateway;

import io.opentelemetry.api.trace.Span;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Logs the user agent that began each trace, which tells on whose behalf a handler ran. */
@Component
class VisitorLog implements WebFilter {
  private static final Logger LOG = LoggerFactory.getLogger(VisitorLog.class);

  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    String userAgent = exchange.getRequest().getHeaders().getFirst(HttpHeaders.USER_AGENT);
    LOG.info("visitor\t{}\t{}", Span.current().getSpanContext().getTraceId(), userAgent);
    return chain.filter(exchange);
  }
}
