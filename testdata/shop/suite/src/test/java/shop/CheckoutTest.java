package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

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
    visit("/login");
    logIn();
    awaitAnswers();
    buySamovar(GOOD_CARD);
    open("orders");
    click("cancel");
    assertEquals(List.of("cancelled"), texts("#orders span"));
  }

  @Test
  void turnsAwayThoseWithoutTheRight() {
    buySamovar(GOOD_CARD);
    open("orders");
    click("cancel");
    assertEquals("Unauthorized", text("message"));

    follow("Invoice");
    assertEquals(List.of("Please sign in"), texts("h2"));
    // The login leads back to the invoice, which is for clerks.
    logIn();
    assertTrue(texts("body").get(0).contains("status=403"));
  }

  private void buySamovar(String card) {
    addToCart("samovar");
    open("checkout");
    type("card", card);
    click("pay");
  }
}
