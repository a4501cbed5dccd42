package shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import spancov.CurrentTest;

class KindsTest {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String STOREFRONT = System.getProperty("storefront.url");
  private static final String WAREHOUSE = System.getProperty("warehouse.url");

  @Test
  void orders() throws Exception {
    assertEquals("1", send("POST", STOREFRONT + "/orders?", ""));
    awaitMessages(1);
  }

  @Test
  void ordersTwiceWithAReceipt() throws Exception {
    send("POST", STOREFRONT + "/orders?", "");
    send("POST", STOREFRONT + "/orders?", "");
    send("POST", STOREFRONT + "/receipts?", "");
    awaitMessages(3);
  }

  @Test
  void viewsThreeProducts() throws Exception {
    for (int view = 0; view < 3; view++) {
      send("POST", STOREFRONT + "/views?", "");
    }
    awaitMessages(3);
  }

  @Test
  void viewsOneProduct() throws Exception {
    send("POST", STOREFRONT + "/views?", "");
    awaitMessages(1);
  }

  @Test
  void asksWhatShippingCosts() throws Exception {
    assertEquals("5", send("GET", STOREFRONT + "/shipping?", ""));
  }

  /**
   * The alias is the name of another field, and the fragment hides the field from the operation.
   */
  @Test
  void readsAProductUnderAnAlias() throws Exception {
    assertEquals(
        "{\"data\":{\"bestseller\":{\"units\":12}}}",
        graphQl(
            "query($buyer: String!) { ...Units } "
                + "fragment Units on Query { bestseller: product(buyer: $buyer) { units } }"));
  }

  @Test
  void rates() throws Exception {
    assertEquals(
        "{\"data\":{\"rate\":4}}",
        graphQl("mutation($buyer: String!) { rate(buyer: $buyer, stars: 4) }"));
  }

  private static String graphQl(String query) throws Exception {
    String body = "{\"query\":\"%s\",\"variables\":{\"buyer\":\"%s\"}}".formatted(query, buyer());
    return send("POST", STOREFRONT + "/graphql?", body);
  }

  private static void awaitMessages(int count) throws Exception {
    assertEquals("true", send("GET", WAREHOUSE + "/deliveries?count=" + count + "&", ""));
  }

  private static String buyer() {
    return CurrentTest.id().orElseThrow();
  }

  private static String send(String method, String url, String body) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url + "buyer=" + URLEncoder.encode(buyer(), UTF_8)))
            .header("User-Agent", CurrentTest.userAgent("suite"))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> response = CLIENT.send(request, HttpResponse.BodyHandlers.ofString());
    assertEquals(200, response.statusCode(), response.body());
    return response.body();
  }
}
