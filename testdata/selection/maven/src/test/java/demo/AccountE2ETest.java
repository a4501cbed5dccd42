package demo;

import org.junit.jupiter.api.Test;

/** By its name it would be Surefire's. The POM gives it to Failsafe. */
class AccountE2ETest {
  @Test
  void reads() {
    Ran.note("reads");
  }

  @Test
  void writes() {
    Ran.note("writes");
  }
}
