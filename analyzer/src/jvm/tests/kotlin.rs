//! Kotlin sources, alone and beside Java.

use expect_test::expect;

use super::{check, scan, write};

#[test]
fn paths_come_from_every_kind_of_constant_and_array() {
    check(
        r#"
//- shop/src/main/kotlin/Paths.kt
@file:JvmName("Paths")
package shop.paths
const val ROOT = "/api"
object Api { const val V1 = "$ROOT/v" + 1 }
//- shop/src/main/kotlin/Orders.kt
package shop
import shop.paths.Api
import shop.paths.ROOT as TOP
import org.springframework.web.bind.annotation.*

@RestController @RequestMapping("${Api.V1}/orders")
class Orders(private val stock: Stock) {
    @GetMapping("/a", "b") fun many() = "x"
    @RequestMapping(path = [ONE], method = [RequestMethod.PUT, RequestMethod.PATCH])
    suspend fun change(@PathVariable id: Long) {}
    @PostMapping(value = arrayOf("\${shop.path:/new}", """/{n:\d+}"""))
    fun `add one`() {}
    companion object { const val ONE = "/{id}" }
}

@RestController @RequestMapping(TOP)
class Second { @GetMapping(Orders.Companion.ONE) fun one() = "x" }

@RestController
@RequestMapping("/bare")
class Bare : Base()
abstract class Base { @DeleteMapping fun gone() {} }
"#,
        &expect![[r"
            shop GET /api/v1/orders/a Orders.kt:8
            shop GET /api/v1/orders/b Orders.kt:8
            shop POST /api/v1/orders/new Orders.kt:11
            shop PATCH /api/v1/orders/{id} Orders.kt:9
            shop PUT /api/v1/orders/{id} Orders.kt:9
            shop POST /api/v1/orders/{n:\d+} Orders.kt:11
            shop GET /api/{id} Orders.kt:17
            shop DELETE /bare Orders.kt:22
        "]],
    );
}

#[test]
fn the_languages_inherit_and_borrow_from_each_other() {
    check(
        r#"
//- shop/Api.java
interface Api<T> { String ROOT = "/j"; @GetMapping("/{n}") T one(int n, Object any); }
@RestController class FromJava { @GetMapping(ImplKt.TOP + Impl.OWN) void get() {} }
//- shop/Impl.kt
const val TOP = "/top"
@RestController @RequestMapping(Api.ROOT)
class Impl : Api<String> {
    override fun one(n: Int, any: Any): String = ""
    @Report(["/csv"]) fun csv() {}
    @Report fun plain() {}
    companion object {
        const val OWN = "/own"
    }
}

@Target(AnnotationTarget.FUNCTION)
@RequestMapping(method = [RequestMethod.POST])
annotation class Report(
    @get:AliasFor(annotation = RequestMapping::class, attribute = "path") val at: Array<String> = [],
)
"#,
        &expect![[r"
            shop POST /j Impl.kt:6
            shop POST /j/csv Impl.kt:5
            shop GET /j/{n} Api.java:1
            shop GET /top/own Api.java:2
        "]],
    );
}

#[test]
fn a_broken_file_is_listed() {
    check(
        r#"
//- shop/Cut.kt
@RestController
class Cut {
    @GetMapping("/a") fun a() {}
    @GetMapping("/b" fun b( {
"#,
        &expect![[r"
            unresolved syntax-error Cut.kt:1
            unresolved syntax-error Cut.kt:3
            unresolved syntax-error Cut.kt:4
            warning no-endpoints
        "]],
    );
}

#[test]
fn a_nullable_or_defaulted_parameter_is_optional() {
    let folder = write(
        r#"
//- shop/Search.kt
@RestController
class Search {
    @GetMapping("/{id}")
    fun find(@PathVariable id: Int, @RequestParam q: String?, @RequestParam n: Int = 5, @RequestParam s: String) {}
}
"#,
    );
    let inventory = scan(folder.path(), &[""], &[]);
    let parameters = inventory.endpoints[0].handlers[0].parameters.iter();
    let required: Vec<_> =
        parameters.map(|parameter| (parameter.name.as_str(), parameter.required)).collect();
    assert_eq!(required, [("id", true), ("q", false), ("n", false), ("s", true)]);
}
