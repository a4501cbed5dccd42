package tagged;

import io.cucumber.java.en.When;
import io.restassured.RestAssured;
import spancov.CurrentTest;

public class Steps {
  static {
    RestAssured.filters(
        (request, response, chain) -> {
          request.replaceHeader("User-Agent", CurrentTest.userAgent("rest-assured"));
          return chain.next(request, response);
        });
  }

  @When("I ask for {string}")
  public void askFor(String path) {
    RestAssured.get(System.getenv("KIOSK_URL") + "/" + path).then().statusCode(200);
  }
}
