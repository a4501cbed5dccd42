package library

import io.ktor.server.application.Application
import io.ktor.server.response.respondText
import io.ktor.server.routing.get
import io.ktor.server.routing.route
import io.ktor.server.routing.routing

fun Application.library() {
    routing {
        get("/") { call.respondText("home") }
        for (probe in listOf("live", "ready")) {
            get("/health/$probe") { call.respondText(probe) }
        }
        route(API) {
            books()
            collection("authors")
            collection(name = "shelves")
            Loans("desk").register(this)
        }
        // The same function serves under a second prefix.
        route("/legacy") { reviews() }
    }
    downloads()
}

private fun Application.downloads() =
    routing {
        get("/files/{path...}") { call.respondText("file") }
        get("/covers/*/small") { call.respondText("cover") }
        get("/archive/{year}/{month?}") { call.respondText("archive") }
        route("/echo") { handle { call.respondText("echo") } }
    }
