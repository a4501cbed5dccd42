package shop.payments;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import shop.common.HandlerLog;
import shop.common.Money;
import shop.common.Order;
import shop.common.Routes;

@RestController
@RequestMapping(Routes.RECEIPTS)
class ReceiptController {
  /** Stands for a slow mail server, so that the last call of a checkout comes late. */
  private static final Duration MAIL_DELAY = Duration.ofMillis(800);

  private final Map<String, String> receipts = new ConcurrentHashMap<>();
  private final WebClient orders;

  ReceiptController(WebClient.Builder builder, @Value("${shop.orders.url}") String ordersUrl) {
    this.orders = builder.baseUrl(ordersUrl).build();
  }

  @PutMapping("/{order}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  Mono<Void> issue(@PathVariable String order) {
    HandlerLog.ran("PUT /v1/receipts/{order}");
    return orders
        .get()
        .uri(Routes.ORDERS + "/{id}", order)
        .retrieve()
        .bodyToMono(Order.class)
        .delaySubscription(MAIL_DELAY)
        .doOnNext(found -> receipts.put(order, "Received " + Money.format(found.cents())))
        .then();
  }

  @GetMapping("/{order}")
  ResponseEntity<String> one(@PathVariable String order) {
    HandlerLog.ran("GET /v1/receipts/{order}");
    return ResponseEntity.ofNullable(receipts.get(order));
  }
}
