package shop.orders;

import java.net.URI;
import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import shop.common.HandlerLog;
import shop.common.Money;
import shop.common.Order;
import shop.common.Routes;

@RestController
@RequestMapping(Routes.ORDERS)
class OrderController {
  record Checkout(String customer, String card) {}

  private final OrderService orders;

  OrderController(OrderService orders) {
    this.orders = orders;
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  Order place(@RequestBody Checkout checkout) {
    HandlerLog.ran("POST /orders");
    return orders.place(checkout.customer(), checkout.card());
  }

  @GetMapping
  List<Order> history(
      @RequestParam String customer, @RequestParam(required = false) String status) {
    HandlerLog.ran("GET /orders");
    return orders.of(customer).stream()
        .filter(order -> status == null || status.equals(order.status()))
        .toList();
  }

  @GetMapping("/{id}")
  Order one(@PathVariable String id) {
    HandlerLog.ran("GET /orders/{id}");
    return orders.get(id);
  }

  @PostMapping("/{id}/cancel")
  ResponseEntity<Void> cancel(@PathVariable String id) {
    HandlerLog.ran("POST /orders/{id}/cancel");
    orders.cancel(id);
    return ResponseEntity.status(HttpStatus.SEE_OTHER).location(URI.create("../" + id)).build();
  }

  @GetMapping(path = "/{id}/invoice", produces = MediaType.TEXT_PLAIN_VALUE)
  String invoice(@PathVariable String id) {
    HandlerLog.ran("GET /orders/{id}/invoice");
    return "Invoice " + id + ": " + Money.format(orders.get(id).cents());
  }
}
