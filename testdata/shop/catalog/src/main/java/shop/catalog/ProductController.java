package shop.catalog;

import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import shop.common.HandlerLog;
import shop.common.Product;
import shop.common.Routes;

@RestController
@RequestMapping(Routes.PRODUCTS)
class ProductController {
  private final ProductRepository products;
  private final AvailabilityService availability;

  ProductController(ProductRepository products, AvailabilityService availability) {
    this.products = products;
    this.availability = availability;
  }

  @GetMapping
  List<Product> search(
      @RequestParam(defaultValue = "") String name,
      @RequestParam(required = false) String category) {
    HandlerLog.ran("GET /products");
    return products.search(name, category);
  }

  @GetMapping("/{sku}")
  ResponseEntity<Product> one(@PathVariable String sku) {
    HandlerLog.ran("GET /products/{sku}");
    return products.find(sku).map(ResponseEntity::ok).orElse(ResponseEntity.notFound().build());
  }

  @GetMapping("/{sku}/availability")
  Map<String, String> availability(@PathVariable String sku) {
    HandlerLog.ran("GET /products/{sku}/availability");
    return Map.of("text", availability.describe(sku));
  }

  @GetMapping("/discontinued")
  List<String> discontinued() {
    HandlerLog.ran("GET /products/discontinued");
    return products.discontinued();
  }

  @PostMapping
  ResponseEntity<Product> add(@RequestBody Product product) {
    HandlerLog.ran("POST /products");
    if (products.find(product.sku()).isPresent()) {
      return ResponseEntity.status(HttpStatus.CONFLICT).build();
    }
    products.add(product);
    return ResponseEntity.status(HttpStatus.CREATED).body(product);
  }

  @DeleteMapping("/{sku}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void discontinue(@PathVariable String sku) {
    HandlerLog.ran("DELETE /products/{sku}");
    products.discontinue(sku);
  }
}
