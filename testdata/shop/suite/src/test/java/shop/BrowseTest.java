package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrowseTest extends ShopPage {
  @Test
  void searchesByName() {
    open("products");
    assertEquals("kitchen, pantry", text("categories"));
    type("name", "tea");
    click("search");
    assertEquals(List.of("Clay teapot", "Sencha tea"), texts("#products a"));
  }

  @ParameterizedTest
  @CsvSource({"kettle, Copper kettle, In stock", "sencha, Sencha tea, Sold out"})
  void showsAvailability(String sku, String name, String availability) {
    open("product&sku=" + sku);
    assertEquals(name, text("title"));
    assertEquals(availability, text("availability"));
  }
}
