package junit5;

import java.io.IOException;
import java.net.URL;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DrinkTest {
  @BeforeAll
  static void open() throws IOException {
    get("/open");
  }

  @BeforeEach
  void greet() throws IOException {
    get("/greet");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/tea", "/coffee"})
  void orders(String drink) throws IOException {
    get(drink);
  }

  @AfterAll
  static void close() throws IOException {
    get("/close");
  }

  private static void get(String path) throws IOException {
    new URL(System.getenv("KIOSK_URL") + path).openStream().close();
  }
}
