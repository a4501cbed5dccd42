package shop.catalog;

import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import shop.common.HandlerLog;

@RestController
class CategoryController {
  private final ProductRepository products;

  CategoryController(ProductRepository products) {
    this.products = products;
  }

  @GetMapping("/categories")
  List<String> all() {
    HandlerLog.ran("GET /categories");
    return products.categories();
  }
}
