package library

import io.ktor.server.application.plugin
import io.ktor.server.cio.CIO
import io.ktor.server.engine.embeddedServer
import io.ktor.server.routing.HttpHeaderRouteSelector
import io.ktor.server.routing.HttpMethodRouteSelector
import io.ktor.server.routing.RoutingNode
import io.ktor.server.routing.RoutingRoot
import io.ktor.server.routing.TrailingSlashRouteSelector
import io.ktor.server.routing.getAllRoutes

/** Prints the routes that Ktor holds. The server is never started. */
fun main() {
    val application = embeddedServer(CIO, configure = {}).application
    application.library()
    for (node in application.plugin(RoutingRoot).getAllRoutes()) {
        val selectors = generateSequence(node) { child -> child.parent }.map(RoutingNode::selector).toList().reversed()
        val method = selectors.filterIsInstance<HttpMethodRouteSelector>().firstOrNull()?.method
        val segments =
            selectors.filterNot { selector ->
                selector is HttpMethodRouteSelector ||
                    selector is HttpHeaderRouteSelector ||
                    selector is TrailingSlashRouteSelector
            }
        // Ktor's star is one segment, while a star in this list would be the rest of the path.
        val path = segments.joinToString("/").replace("*", "{segment}").replace("{...}", "{rest...}")
        println("${method?.value ?: "ANY"} ${path.ifEmpty { "/" }}")
    }
}
