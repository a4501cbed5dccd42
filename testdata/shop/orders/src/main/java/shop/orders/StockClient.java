package shop.orders;

import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import shop.common.Reservation;
import shop.common.Routes;

@FeignClient(name = "stock", url = "${shop.stock.url}", path = Routes.RESERVATIONS)
interface StockClient {
  @PostMapping
  void reserve(@RequestBody Reservation reservation);

  @DeleteMapping("/{order}")
  void release(@PathVariable String order);
}
