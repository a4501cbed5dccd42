package shop.catalog;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClientException;
import org.springframework.web.client.RestTemplate;
import shop.common.Routes;
import shop.common.StockLevel;

@Service
class AvailabilityService {
  private static final Logger LOG = LoggerFactory.getLogger(AvailabilityService.class);

  private final RestTemplate http;
  private final String stockUrl;

  AvailabilityService(RestTemplate http, @Value("${shop.stock.url}") String stockUrl) {
    this.http = http;
    this.stockUrl = stockUrl;
  }

  String describe(String sku) {
    try {
      StockLevel level =
          http.getForObject(stockUrl + Routes.ITEMS + "/{sku}", StockLevel.class, sku);
      return level.count() > 0 ? "In stock" : "Sold out";
    } catch (RestClientException failure) {
      LOG.warn("No stock level for {}", sku, failure);
      return "Ask us";
    }
  }
}
