package sample;

import static org.springframework.web.reactive.function.server.RequestPredicates.GET;
import static org.springframework.web.reactive.function.server.RequestPredicates.PUT;
import static org.springframework.web.reactive.function.server.RequestPredicates.method;
import static org.springframework.web.reactive.function.server.RequestPredicates.path;
import static org.springframework.web.reactive.function.server.RouterFunctions.nest;
import static org.springframework.web.reactive.function.server.RouterFunctions.route;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpMethod;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.ServerRequest;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;

@Configuration
class Routes {
  private static final String ROOT = "/composed";

  @Bean
  RouterFunction<ServerResponse> composed() {
    var inner = route(GET("/x").or(PUT("/y")), this::answer).andRoute(path("/any"), this::answer);
    return nest(path(ROOT), inner)
        .and(route(method(HttpMethod.PATCH).and(path("/m")), this::answer));
  }

  private Mono<ServerResponse> answer(ServerRequest request) {
    return ServerResponse.ok().build();
  }
}
