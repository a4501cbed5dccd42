package shop.warehouse;

import org.apache.dubbo.config.annotation.DubboService;
import shop.contracts.HandlerLog;
import shop.contracts.Shipping;

@DubboService
public class ShippingService implements Shipping {
  @Override
  public int quote(String buyer) {
    HandlerLog.ran("DUBBO shop.contracts.Shipping/quote", buyer);
    return 5;
  }

  @Override
  public int daysToDeliver(String buyer) {
    HandlerLog.ran("DUBBO shop.contracts.Shipping/daysToDeliver", buyer);
    return 2;
  }
}
