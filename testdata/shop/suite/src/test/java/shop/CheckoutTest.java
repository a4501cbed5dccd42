package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class CheckoutTest extends ShopPage {
  private static final String GOOD_CARD = "4242";

  @BeforeAll
  void stockSamovars() {
    open("warehouse");
    type("sku", "samovar");
    type("count", "10");
    click("restock");
  }

  @Test
  void paysByCard() {
    buySamovar(GOOD_CARD);
    assertEquals("Visa, Mastercard", text("methods"));
    assertEquals("Your order is paid", text("message"));
  }

  @Test
  void keepsTheCartWhenTheCardIsDeclined() {
    buySamovar("0000");
    assertEquals("Card declined", text("message"));
    open("cart");
    assertEquals(List.of("Brass samovar"), texts("#lines span"));
  }

  @Test
  void cancelsAnOrder() {
    buySamovar(GOOD_CARD);
    open("orders");
    click("cancel");
    assertEquals(List.of("cancelled"), texts("#orders span"));
  }

  private void buySamovar(String card) {
    addToCart("samovar");
    open("checkout");
    type("card", card);
    click("pay");
  }
}
