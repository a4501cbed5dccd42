package library

import io.ktor.http.HttpMethod
import io.ktor.server.response.respondText
import io.ktor.server.routing.Route
import io.ktor.server.routing.delete
import io.ktor.server.routing.get
import io.ktor.server.routing.header
import io.ktor.server.routing.method
import io.ktor.server.routing.post
import io.ktor.server.routing.route

fun Route.books() {
    route(Paths.BOOKS) {
        get { call.respondText(call.parameters.get("sort") ?: "title") }
        staff { post { call.respondText("added") } }
        route(Paths.BOOK) {
            get { call.respondText("book") }
            method(HttpMethod.Put) { handle { call.respondText("replaced") } }
            route("title", HttpMethod.Patch) { handle { call.respondText("renamed") } }
            reviews()
        }
    }
}

fun Route.reviews() = get("reviews/{page?}") { call.respondText("reviews") }

fun Route.collection(name: String) {
    get("/$name") { call.respondText(name) }
    delete("/$name/{id}") { call.respondText("removed") }
}

/** A wrapper that adds a condition to its routes, and nothing to their path. */
private fun Route.staff(build: Route.() -> Unit) = header("X-Role", "staff") { build() }
