package desk;

import java.io.File;
import java.net.URI;
import java.net.http.*;
import org.apache.catalina.startup.Tomcat;

/** Prints each mapping that Tomcat has, with the methods that it does not refuse. */
public class Routes {
    public static void main(String[] arguments) throws Exception {
        var tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.setAddDefaultWebXmlToWebapp(false);
        var context = tomcat.addWebapp("", new File("src/main/webapp").getAbsolutePath());
        tomcat.start();
        var client = HttpClient.newHttpClient();
        for (String pattern : context.findServletMappings()) {
            var url = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + pattern);
            for (String method : new String[] {"GET", "POST", "PUT", "DELETE"}) {
                var request = HttpRequest.newBuilder(url).method(method, HttpRequest.BodyPublishers.noBody());
                if (client.send(request.build(), HttpResponse.BodyHandlers.discarding()).statusCode() == 200) {
                    System.out.println(method + " " + pattern.replace("*", "{*rest}"));
                }
            }
        }
        tomcat.stop();
    }
}
