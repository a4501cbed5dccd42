package shop.stock;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Service;
import shop.common.Reservation;
import shop.common.StockLevel;

@Service
class Warehouse {
  private final Map<String, Integer> counts = new HashMap<>(Map.of("kettle", 50, "teapot", 50));
  private final Map<String, Reservation> reservations = new HashMap<>();

  synchronized List<StockLevel> levels() {
    return counts.keySet().stream().sorted().map(this::level).toList();
  }

  synchronized StockLevel level(String sku) {
    return new StockLevel(sku, counts.getOrDefault(sku, 0));
  }

  synchronized void set(String sku, int count) {
    counts.put(sku, count);
  }

  synchronized Optional<Reservation> reservation(String order) {
    return Optional.ofNullable(reservations.get(order));
  }

  synchronized boolean reserve(Reservation reservation) {
    List<String> skus = reservation.skus();
    if (skus.stream().anyMatch(sku -> level(sku).count() < Collections.frequency(skus, sku))) {
      return false;
    }
    skus.forEach(sku -> counts.merge(sku, -1, Integer::sum));
    reservations.put(reservation.order(), reservation);
    return true;
  }

  synchronized void release(String order) {
    Reservation reservation = reservations.remove(order);
    if (reservation != null) {
      reservation.skus().forEach(sku -> counts.merge(sku, 1, Integer::sum));
    }
  }
}
