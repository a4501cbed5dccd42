package shop.orders;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.stereotype.Service;
import shop.common.Line;
import shop.common.Product;

@Service
class CartService {
  private final Map<String, List<Line>> carts = new ConcurrentHashMap<>();
  private final CatalogClient catalog;

  CartService(CatalogClient catalog) {
    this.catalog = catalog;
  }

  List<Line> lines(String customer) {
    return List.copyOf(cart(customer));
  }

  void add(String customer, String sku) {
    Product product = catalog.product(sku);
    cart(customer).add(new Line(sku, product.name(), product.cents()));
  }

  void remove(String customer, String sku) {
    cart(customer).removeIf(line -> line.sku().equals(sku));
  }

  void empty(String customer) {
    carts.remove(customer);
  }

  private List<Line> cart(String customer) {
    return carts.computeIfAbsent(customer, key -> new CopyOnWriteArrayList<>());
  }
}
