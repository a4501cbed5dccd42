package shop.warehouse;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import shop.contracts.HandlerLog;

/** A count of the messages handled for each buyer, which a test can wait for. */
@RestController
class Deliveries {
  private final Map<String, Semaphore> handled = new ConcurrentHashMap<>();

  void add(String buyer) {
    of(buyer).release();
  }

  @GetMapping("/deliveries")
  boolean await(@RequestParam String buyer, @RequestParam int count) throws InterruptedException {
    HandlerLog.ran("GET /deliveries", buyer);
    return of(buyer).tryAcquire(count, 5, TimeUnit.MINUTES);
  }

  private Semaphore of(String buyer) {
    return handled.computeIfAbsent(buyer, unused -> new Semaphore(0));
  }
}
