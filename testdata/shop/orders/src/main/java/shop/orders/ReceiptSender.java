package shop.orders;

import feign.FeignException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Component;

/** Asks for a receipt after the customer has had an answer, and perhaps after a test has ended. */
@Component
class ReceiptSender {
  private static final Logger LOG = LoggerFactory.getLogger(ReceiptSender.class);

  private final PaymentsClient payments;

  ReceiptSender(PaymentsClient payments) {
    this.payments = payments;
  }

  @Async
  void send(String order) {
    try {
      payments.issueReceipt(order);
    } catch (FeignException failure) {
      LOG.warn("No receipt for order {}", order, failure);
    }
  }
}
