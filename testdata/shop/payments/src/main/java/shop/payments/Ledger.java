package shop.payments;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Service;
import shop.common.Charge;
import shop.common.Payment;

@Service
class Ledger {
  private final Map<String, Payment> payments = new ConcurrentHashMap<>();

  boolean accepts(String card) {
    return !card.endsWith("0000");
  }

  Payment book(Charge charge) {
    Payment payment = new Payment(charge.order(), charge.cents(), false);
    payments.put(payment.order(), payment);
    return payment;
  }

  Optional<Payment> find(String order) {
    return Optional.ofNullable(payments.get(order));
  }

  Optional<Payment> refund(String order) {
    return Optional.ofNullable(
        payments.computeIfPresent(order, (key, paid) -> new Payment(key, paid.cents(), true)));
  }
}
