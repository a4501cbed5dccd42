package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class CartTest extends ShopPage {
  @Test
  void addsUpWhatIsLeft() {
    addToCart("kettle");
    addToCart("teapot");
    open("cart");
    assertEquals("$73.50", text("total"));
    click("remove-kettle");
    assertEquals(List.of("Clay teapot"), texts("#lines span"));
    assertEquals("$24.50", text("total"));
  }
}
