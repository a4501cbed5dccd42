package sample.jersey;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;

public class Files implements FilesApi {
  @Override
  public String all() {
    return "all";
  }

  @Override
  public String replace() {
    return "replace";
  }

  /** An annotation of its own discards all that it would inherit. */
  @Override
  @Produces("text/plain")
  public String dropped() {
    return "dropped";
  }

  @GET
  @Path("/raw/{path: .+}/text")
  public String raw() {
    return "raw";
  }

  @Path("{id}/versions")
  public Versions versions() {
    return new Versions();
  }
}
