package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ReviewTest extends ShopPage {
  @Test
  void showsANewReviewFirst() {
    open("reviews&sku=teapot");
    type("review", "Pours well");
    click("post");
    assertEquals(customer + ": Pours well", texts("#reviews li").get(0));
  }
}
