package desk;

import io.micronaut.runtime.Micronaut;
import io.micronaut.runtime.server.EmbeddedServer;
import io.micronaut.web.router.Router;
import java.net.URI;
import java.net.http.*;

/** Prints the routes that Micronaut has, and the rules that real requests show. */
public class Main {
    public static void main(String[] arguments) throws Exception {
        try (var context = Micronaut.build(arguments).banner(false).deduceEnvironment(false).start()) {
            context.getBean(Router.class).uriRoutes()
                .filter(route -> !route.getHttpMethodName().equals("HEAD"))
                .forEach(route -> System.out.println(route.getHttpMethodName() + " " + route.getUriMatchTemplate().toString()
                    .replaceAll("\\{\\?\\w+}", "").replaceAll("\\{/(\\w+)}", "/{$1?}").replace("{+", "{*")));
            var root = "http://127.0.0.1:" + context.getBean(EmbeddedServer.class).getPort();
            System.out.println("rule ignore_case " + reaches("GET", root + "/desk/TICKETS"));
            System.out.println("rule get_refuses_head " + !reaches("HEAD", root + "/desk/tickets"));
            System.out.println("rule trailing_slash " + (reaches("GET", root + "/desk/tickets/7/") ? "ignored" : "refused"));
        }
        System.exit(0);
    }

    static boolean reaches(String method, String url) throws Exception {
        var request = HttpRequest.newBuilder(URI.create(url)).method(method, HttpRequest.BodyPublishers.noBody());
        var client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        return client.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode() == 200;
    }
}
