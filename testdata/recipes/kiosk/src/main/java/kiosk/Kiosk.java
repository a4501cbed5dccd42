package kiosk;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Kiosk {
  public static void main(String[] args) {
    SpringApplication.run(Kiosk.class, args);
  }

  @GetMapping({"/open", "/greet", "/menu", "/tea", "/coffee", "/close"})
  String serve() {
    return "Here you are";
  }
}
