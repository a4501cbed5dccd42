package sample.jersey;

import jakarta.ws.rs.ApplicationPath;
import org.glassfish.jersey.server.ResourceConfig;
import org.springframework.stereotype.Component;

@Component
@ApplicationPath("/rest")
public class Resources extends ResourceConfig {
  public Resources() {
    register(Files.class);
  }
}
