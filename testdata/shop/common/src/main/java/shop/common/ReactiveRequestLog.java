package shop.common;

import org.springframework.http.HttpHeaders;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Logs the requests of a WebFlux service. */
public class ReactiveRequestLog implements WebFilter {
  @Override
  public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
    String trace = RequestLog.currentTrace();
    return chain
        .filter(exchange)
        .doFinally(
            signal ->
                RequestLog.write(
                    trace,
                    exchange.getRequest().getMethod().name(),
                    exchange.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE),
                    exchange.getRequest().getHeaders().getFirst(HttpHeaders.USER_AGENT)));
  }
}
