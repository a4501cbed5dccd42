package sample

import org.springframework.context.annotation.Bean
import org.springframework.context.annotation.Configuration
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RequestMapping
import org.springframework.web.bind.annotation.RequestMethod
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.servlet.function.router

@RestController
@RequestMapping("${Versions.FIRST}/pets")
class Pets {
    @GetMapping("", ONE)
    fun find() = "find"

    @RequestMapping(path = ["\${sample.any}"], method = [RequestMethod.PUT, RequestMethod.POST])
    fun change() = "change"

    companion object {
        const val ONE = "/{id}"
    }
}

@Configuration(proxyBeanMethods = false)
class PetRoutes {
    @Bean
    fun petRouter() =
        router {
            "$KOTLIN/fn".nest {
                GET("/{name}") { ok().build() }
            }
        }
}
