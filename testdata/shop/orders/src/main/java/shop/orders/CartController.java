package shop.orders;

import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import shop.common.HandlerLog;
import shop.common.Line;
import shop.common.Money;

@RestController
@RequestMapping("/carts/{customer}")
class CartController {
  record Cart(List<Line> lines, String total) {}

  private final CartService carts;

  CartController(CartService carts) {
    this.carts = carts;
  }

  @GetMapping
  Cart show(@PathVariable String customer) {
    HandlerLog.ran("GET /carts/{customer}");
    List<Line> lines = carts.lines(customer);
    return new Cart(lines, Money.format(lines.stream().mapToInt(Line::cents).sum()));
  }

  @PostMapping("/lines")
  @ResponseStatus(HttpStatus.CREATED)
  void add(@PathVariable String customer, @RequestParam String sku) {
    HandlerLog.ran("POST /carts/{customer}/lines");
    carts.add(customer, sku);
  }

  @DeleteMapping("/lines/{sku}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void remove(@PathVariable String customer, @PathVariable String sku) {
    HandlerLog.ran("DELETE /carts/{customer}/lines/{sku}");
    carts.remove(customer, sku);
  }

  @DeleteMapping
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void empty(@PathVariable String customer) {
    HandlerLog.ran("DELETE /carts/{customer}");
    carts.empty(customer);
  }
}
