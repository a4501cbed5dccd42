package sample;

import static org.springframework.web.servlet.function.RequestPredicates.accept;
import static org.springframework.web.servlet.function.RequestPredicates.path;
import static org.springframework.web.servlet.function.RouterFunctions.route;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.MediaType;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerRequest;
import org.springframework.web.servlet.function.ServerResponse;

@Configuration
class Routes {
  @Bean
  RouterFunction<ServerResponse> built(@Value("${sample.admin}") String admin) {
    var builder = route().GET("/fn/" + admin, this::answer);
    builder.path(
        "/fn/nested", inner -> inner.POST("/add", this::answer).nest(path("/{id}"), this::more));
    return builder.build();
  }

  private void more(RouterFunctions.Builder routes) {
    routes.DELETE("/lines", accept(MediaType.ALL), this::answer);
  }

  private ServerResponse answer(ServerRequest request) {
    return ServerResponse.ok().build();
  }
}
