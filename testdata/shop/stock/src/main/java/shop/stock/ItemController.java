package shop.stock;

import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import shop.common.HandlerLog;
import shop.common.Routes;
import shop.common.StockLevel;

@RestController
@RequestMapping(Routes.ITEMS)
class ItemController {
  private final Warehouse warehouse;

  ItemController(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  @GetMapping
  Flux<StockLevel> all(@RequestParam(required = false) Integer below) {
    HandlerLog.ran("GET /items");
    return Flux.fromIterable(warehouse.levels())
        .filter(level -> below == null || level.count() < below);
  }

  @GetMapping("/{sku}")
  Mono<StockLevel> one(@PathVariable String sku) {
    HandlerLog.ran("GET /items/{sku}");
    return Mono.just(warehouse.level(sku));
  }

  @PutMapping("/{sku}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void restock(@PathVariable String sku, @RequestParam int count) {
    HandlerLog.ran("PUT /items/{sku}");
    warehouse.set(sku, count);
  }
}
