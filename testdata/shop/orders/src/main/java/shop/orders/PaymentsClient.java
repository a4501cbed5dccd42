package shop.orders;

import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import shop.common.Charge;
import shop.common.Payment;
import shop.common.Routes;

@FeignClient(name = "payments", url = "${shop.payments.url}")
interface PaymentsClient {
  @PostMapping(Routes.PAYMENTS)
  Payment charge(@RequestBody Charge charge);

  @PostMapping(Routes.PAYMENTS + "/{order}/refund")
  Payment refund(@PathVariable String order);

  @PutMapping(Routes.RECEIPTS + "/{order}")
  void issueReceipt(@PathVariable String order);
}
