package sample;

import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The application's component scan leaves it out. */
@RestController
class Retired {
  @GetMapping("/retired")
  String get() {
    return "retired";
  }
}
