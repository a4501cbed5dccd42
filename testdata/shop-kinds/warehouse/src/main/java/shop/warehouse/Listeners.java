package shop.warehouse;

import java.util.List;
import org.springframework.amqp.rabbit.annotation.Exchange;
import org.springframework.amqp.rabbit.annotation.Queue;
import org.springframework.amqp.rabbit.annotation.QueueBinding;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.stereotype.Component;
import shop.contracts.Destinations;
import shop.contracts.HandlerLog;

@Component
class Listeners {
  private final Deliveries deliveries;

  Listeners(Deliveries deliveries) {
    this.deliveries = deliveries;
  }

  @KafkaListener(topics = Destinations.ORDERS, groupId = "packing")
  void pack(String buyer) {
    HandlerLog.ran("KAFKA orders", buyer);
    deliveries.add(buyer);
  }

  /** The broker holds each fetch for a second, so that messages gather into batches. */
  @KafkaListener(
      topics = Destinations.VIEWS,
      groupId = "statistics",
      batch = "true",
      properties = {"fetch.min.bytes=100000", "fetch.max.wait.ms=1000"})
  void countViews(List<String> buyers) {
    for (String buyer : buyers) {
      HandlerLog.ran("KAFKA views", buyer);
      deliveries.add(buyer);
    }
  }

  @KafkaListener(topics = "${shop.topics.returns}", groupId = "returns")
  void takeBack(String buyer) {
    HandlerLog.ran("KAFKA returns", buyer);
  }

  @RabbitListener(
      bindings =
          @QueueBinding(
              value = @Queue("receipts"),
              exchange = @Exchange(name = Destinations.MAIL_EXCHANGE, type = "topic"),
              key = Destinations.RECEIPT_KEY))
  void mailReceipt(String buyer) {
    HandlerLog.ran("RABBITMQ receipts", buyer);
    deliveries.add(buyer);
  }

  @RabbitListener(
      bindings =
          @QueueBinding(
              value = @Queue("reminders"),
              exchange = @Exchange(name = Destinations.MAIL_EXCHANGE, type = "topic"),
              key = "mail.reminder"))
  void mailReminder(String buyer) {
    HandlerLog.ran("RABBITMQ reminders", buyer);
  }
}
