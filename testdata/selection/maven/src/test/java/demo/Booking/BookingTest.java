package demo.Booking;

import demo.Ran;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BookingTest {
  @Test
  void books() {
    Ran.note("books");
  }

  @Test
  void booksTwice() {
    Ran.note("booksTwice");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b", "c"})
  void seats(String seat) {
    Ran.note("seats " + seat);
  }

  @Nested
  class Full {
    @Test
    void waits() {
      Ran.note("waits");
    }

    @Test
    void leaves() {
      Ran.note("leaves");
    }
  }
}
