package tagged;

import org.junit.jupiter.api.Test;

class MenuIT {
  @Test
  void isShown() {
    new Steps().askFor("menu");
  }
}
