package sample.jersey;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;

@Path("files/")
public interface FilesApi {
  @GET
  String all();

  @PUT
  @Path("{id: \\d+}")
  String replace();

  @POST
  @Path("dropped")
  String dropped();
}
