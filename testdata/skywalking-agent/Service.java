import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLConnection;
import org.apache.skywalking.apm.agent.core.context.CarrierItem;
import org.apache.skywalking.apm.agent.core.context.ContextCarrier;
import org.apache.skywalking.apm.agent.core.context.ContextManager;
import org.apache.skywalking.apm.agent.core.context.tag.Tags;
import org.apache.skywalking.apm.agent.core.context.trace.AbstractSpan;
import org.apache.skywalking.apm.agent.core.context.trace.SpanLayer;

/** Answers every request with nothing. Arguments: its port, and a URL to call on each POST. */
public final class Service {
  private Service() {}

  public static void main(String[] arguments) throws IOException {
    var address = new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0]));
    HttpServer server = HttpServer.create(address, 0);
    server.createContext("/", exchange -> serve(exchange, URI.create(arguments[1])));
    server.start();
  }

  private static void serve(HttpExchange exchange, URI callee) throws IOException {
    var carrier = new ContextCarrier();
    for (CarrierItem header = carrier.items(); header.hasNext(); ) {
      header = header.next();
      header.setHeadValue(exchange.getRequestHeaders().getFirst(header.getHeadKey()));
    }
    String method = exchange.getRequestMethod();
    URI target = exchange.getRequestURI();
    describe(ContextManager.createEntrySpan(method + ":" + target.getPath(), carrier), method, target);
    try (exchange) {
      if (method.equals("POST")) {
        call(callee);
      }
      exchange.sendResponseHeaders(200, -1);
    } finally {
      ContextManager.stopSpan();
    }
  }

  private static void call(URI callee) throws IOException {
    var carrier = new ContextCarrier();
    describe(ContextManager.createExitSpan(callee.getPath(), carrier, callee.getAuthority()), "GET", callee);
    try {
      URLConnection connection = callee.toURL().openConnection();
      for (CarrierItem header = carrier.items(); header.hasNext(); ) {
        header = header.next();
        connection.setRequestProperty(header.getHeadKey(), header.getHeadValue());
      }
      connection.getInputStream().close();
    } finally {
      ContextManager.stopSpan();
    }
  }

  private static void describe(AbstractSpan span, String method, URI url) {
    SpanLayer.asHttp(span);
    Tags.HTTP.METHOD.set(span, method);
    Tags.URL.set(span, url.toString());
  }
}
