package sample

import org.springframework.boot.autoconfigure.SpringBootApplication
import org.springframework.boot.runApplication
import org.springframework.context.annotation.Bean
import org.springframework.http.MediaType
import org.springframework.web.bind.annotation.DeleteMapping
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.reactive.function.server.CoRouterFunctionDsl
import org.springframework.web.reactive.function.server.ServerRequest
import org.springframework.web.reactive.function.server.ServerResponse
import org.springframework.web.reactive.function.server.bodyValueAndAwait
import org.springframework.web.reactive.function.server.buildAndAwait
import org.springframework.web.reactive.function.server.coRouter

@SpringBootApplication(proxyBeanMethods = false)
class WebfluxApplication {
    @Bean
    fun dsl() =
        coRouter {
            "/dsl".nest {
                accept(MediaType.ALL).nest {
                    GET("/a", ::answer)
                    POST("/add") { ok().buildAndAwait() }
                }
                (PUT("/b") or PATCH("/b")).invoke(::answer)
                versioned("v" + 2)
            }
            (accept(MediaType.ALL) and "/page").nest { GET("/{*rest}", ::answer) }
        }
}

@RestController
class StockController : Stock {
    override fun one() = "one"

    override fun add() = "add"

    @DeleteMapping("/{sku}")
    suspend fun remove() = "remove"
}

fun CoRouterFunctionDsl.versioned(version: String) {
    DELETE("/$version/{id}", ::answer)
}

suspend fun answer(request: ServerRequest) = ServerResponse.ok().bodyValueAndAwait(request.path())

fun main(arguments: Array<String>) {
    runApplication<WebfluxApplication>(*arguments)
}
