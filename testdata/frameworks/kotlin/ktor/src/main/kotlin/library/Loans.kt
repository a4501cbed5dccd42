package library

import io.ktor.server.response.respondText
import io.ktor.server.routing.Route
import io.ktor.server.routing.get
import io.ktor.server.routing.post
import io.ktor.server.routing.route

class Loans(
    private val counter: String,
) {
    fun register(parent: Route) {
        parent.route("${Paths.LOANS}/$counter") {
            post(path = "{id}/renew") { call.respondText("renewed") }
        }
        with(parent) { get(Paths.LOANS + "/overdue") { call.respondText("overdue") } }
    }
}
