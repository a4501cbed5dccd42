package demo;

import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

@DisplayName("Cards")
class CardTest {
  @Test
  @DisplayName("checkout")
  void paysByCard() {
    Ran.note("paysByCard");
  }

  @Nested
  @DisplayName("When it has expired")
  class Expired {
    @Test
    void refuses() {
      Ran.note("refuses");
    }
  }
}
