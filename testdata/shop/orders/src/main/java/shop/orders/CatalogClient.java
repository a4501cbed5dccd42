package shop.orders;

import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import shop.common.Product;
import shop.common.Routes;

@FeignClient(name = "catalog", url = "${shop.catalog.url}")
interface CatalogClient {
  @GetMapping(Routes.PRODUCTS + "/{sku}")
  Product product(@PathVariable String sku);
}
