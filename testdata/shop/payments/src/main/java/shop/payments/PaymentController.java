package shop.payments;

import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import shop.common.Charge;
import shop.common.HandlerLog;
import shop.common.Payment;
import shop.common.Routes;

@RestController
@RequestMapping(Routes.PAYMENTS)
class PaymentController {
  private final Ledger ledger;

  PaymentController(Ledger ledger) {
    this.ledger = ledger;
  }

  @GetMapping("/methods")
  List<String> methods() {
    HandlerLog.ran("GET /v1/payments/methods");
    return List.of("Visa", "Mastercard");
  }

  @PostMapping
  ResponseEntity<Payment> charge(@RequestBody Charge charge) {
    HandlerLog.ran("POST /v1/payments");
    if (!ledger.accepts(charge.card())) {
      return ResponseEntity.status(HttpStatus.PAYMENT_REQUIRED).build();
    }
    return ResponseEntity.status(HttpStatus.CREATED).body(ledger.book(charge));
  }

  @GetMapping("/{order}")
  ResponseEntity<Payment> one(@PathVariable String order) {
    HandlerLog.ran("GET /v1/payments/{order}");
    return ResponseEntity.of(ledger.find(order));
  }

  @PostMapping("/{order}/refund")
  ResponseEntity<Payment> refund(@PathVariable String order) {
    HandlerLog.ran("POST /v1/payments/{order}/refund");
    return ResponseEntity.of(ledger.refund(order));
  }
}
