package shop.orders;

import feign.FeignException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.web.server.ResponseStatusException;
import shop.common.Charge;
import shop.common.Line;
import shop.common.Order;
import shop.common.Reservation;

@Service
class OrderService {
  private final Map<String, Order> orders = new ConcurrentHashMap<>();
  private final CartService carts;
  private final StockClient stock;
  private final PaymentsClient payments;
  private final ReceiptSender receipts;

  OrderService(
      CartService carts, StockClient stock, PaymentsClient payments, ReceiptSender receipts) {
    this.carts = carts;
    this.stock = stock;
    this.payments = payments;
    this.receipts = receipts;
  }

  Order place(String customer, String card) {
    Order order = new Order(UUID.randomUUID().toString(), customer, carts.lines(customer), "paid");
    reserve(order);
    charge(order, card);
    orders.put(order.id(), order);
    carts.empty(customer);
    receipts.send(order.id());
    return order;
  }

  void cancel(String id) {
    Order order = get(id).withStatus("cancelled");
    payments.refund(id);
    stock.release(id);
    orders.put(id, order);
  }

  Order get(String id) {
    return Optional.ofNullable(orders.get(id))
        .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "No such order"));
  }

  List<Order> of(String customer) {
    return orders.values().stream().filter(order -> order.customer().equals(customer)).toList();
  }

  private void reserve(Order order) {
    try {
      stock.reserve(new Reservation(order.id(), order.lines().stream().map(Line::sku).toList()));
    } catch (FeignException.Conflict failure) {
      throw new ResponseStatusException(HttpStatus.CONFLICT, "Sold out", failure);
    }
  }

  private void charge(Order order, String card) {
    try {
      payments.charge(new Charge(order.id(), card, order.cents()));
    } catch (FeignException failure) {
      stock.release(order.id());
      if (failure.status() == HttpStatus.PAYMENT_REQUIRED.value()) {
        throw new ResponseStatusException(HttpStatus.PAYMENT_REQUIRED, "Card declined", failure);
      }
      throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "Try later", failure);
    }
  }
}
