package shop.storefront;

import org.apache.dubbo.config.annotation.DubboReference;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import shop.contracts.Destinations;
import shop.contracts.HandlerLog;
import shop.contracts.Shipping;
import shop.contracts.grpc.StockGrpc;
import shop.contracts.grpc.StockRequest;

@RestController
class OrderController {
  private final StockGrpc.StockBlockingStub stock;
  private final KafkaTemplate<String, String> kafka;
  private final RabbitTemplate rabbit;

  /** Dubbo replaces loopback by the machine's own address if it is spelled in the usual way. */
  @DubboReference(url = "dubbo://[::ffff:127.0.0.1]:${shop.dubbo.port}", check = false, lazy = true)
  private Shipping shipping;

  OrderController(
      StockGrpc.StockBlockingStub stock,
      KafkaTemplate<String, String> kafka,
      RabbitTemplate rabbit) {
    this.stock = stock;
    this.kafka = kafka;
    this.rabbit = rabbit;
  }

  @PostMapping("/orders")
  int order(@RequestParam String buyer) {
    HandlerLog.ran("POST /orders", buyer);
    int units = stock.reserve(StockRequest.newBuilder().setBuyer(buyer).build()).getUnits();
    kafka.send(Destinations.ORDERS, buyer);
    return units;
  }

  @PostMapping("/views")
  void view(@RequestParam String buyer) {
    HandlerLog.ran("POST /views", buyer);
    kafka.send(Destinations.VIEWS, buyer);
  }

  @PostMapping("/receipts")
  void mailReceipt(@RequestParam String buyer) {
    HandlerLog.ran("POST /receipts", buyer);
    rabbit.convertAndSend(Destinations.MAIL_EXCHANGE, Destinations.RECEIPT_KEY, buyer);
  }

  @GetMapping("/shipping")
  int quote(@RequestParam String buyer) {
    HandlerLog.ran("GET /shipping", buyer);
    return shipping.quote(buyer);
  }
}
