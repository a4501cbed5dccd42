package shop.stock;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import shop.common.Routes;

/** Empties the shelves of discontinued products. It runs whether or not a test does. */
@Component
class Clearance {
  private static final Logger LOG = LoggerFactory.getLogger(Clearance.class);

  private final Warehouse warehouse;
  private final WebClient catalog;

  Clearance(
      Warehouse warehouse,
      WebClient.Builder builder,
      @Value("${shop.catalog.url}") String catalogUrl) {
    this.warehouse = warehouse;
    this.catalog = builder.baseUrl(catalogUrl).build();
  }

  @Scheduled(fixedDelayString = "${shop.clearance.delay}")
  void clear() {
    catalog
        .get()
        .uri(Routes.PRODUCTS + "/discontinued")
        .retrieve()
        .bodyToMono(String[].class)
        .flatMapMany(Flux::fromArray)
        .doOnNext(sku -> warehouse.set(sku, 0))
        .doOnError(failure -> LOG.warn("No clearance: {}", failure.getMessage()))
        .onErrorComplete()
        .blockLast();
  }
}
