package shop.stock;

import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import shop.common.HandlerLog;
import shop.common.Reservation;
import shop.common.Routes;

@RestController
@RequestMapping(Routes.RESERVATIONS)
class ReservationController {
  private final Warehouse warehouse;

  ReservationController(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  @PostMapping
  ResponseEntity<Void> reserve(@RequestBody Reservation reservation) {
    HandlerLog.ran("POST /reservations");
    if (!warehouse.reserve(reservation)) {
      return ResponseEntity.status(HttpStatus.CONFLICT).build();
    }
    return ResponseEntity.status(HttpStatus.CREATED).build();
  }

  @GetMapping("/{order}")
  ResponseEntity<Reservation> one(@PathVariable String order) {
    HandlerLog.ran("GET /reservations/{order}");
    return ResponseEntity.of(warehouse.reservation(order));
  }

  @DeleteMapping("/{order}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void release(@PathVariable String order) {
    HandlerLog.ran("DELETE /reservations/{order}");
    warehouse.release(order);
  }
}
