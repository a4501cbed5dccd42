package sample.jersey;

import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

public class Versions {
  @GET
  public String all() {
    return "all";
  }

  @DELETE
  @Path("{version}")
  public String remove() {
    return "remove";
  }
}
