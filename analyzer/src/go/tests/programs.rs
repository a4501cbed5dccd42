//! Modules, programs and their names.

use expect_test::expect;

use super::check;

#[test]
fn each_program_has_only_the_routes_that_it_reaches() {
    check(
        r#"
//- cmd/server/main.go
package main
import "shop/app"
func main() { app.Serve() }
//- cmd/admin/main.go
package main
import ("net/http"; "shop/app")
func main() { app.Migrate(); http.HandleFunc("/flush", h) }
//- app/app.go
package app
import "net/http"
func Migrate() {}
func Serve() { http.HandleFunc("/orders", h) }
func Retired() { http.HandleFunc("/retired", h) }
//- examples/hello/main.go
package main
import "net/http"
func main() { http.HandleFunc("/hello", h) }
"#,
        &expect![[r"
            admin ANY /flush
            shop ANY /orders
        "]],
    );
}

#[test]
fn modules_with_one_name_import_their_own_packages_and_replaced_ones() {
    check(
        r#"
//- orders/go.mod
module service
replace example.com/lib v1.0.0 => ../shared
//- orders/main.go
package main
import ("net/http"; "service/paths"; "example.com/lib/web")
func main() { http.HandleFunc(paths.Root, h); web.Probe() }
//- orders/paths/paths.go
package paths
const Root = "/orders"
//- stock/go.mod
module service
//- stock/cmd/main.go
package main
import ("net/http"; "service/paths")
func main() { http.HandleFunc(paths.Root, h) }
//- stock/paths/paths.go
package paths
const Root = "/stock"
//- shared/go.mod
module shared
//- shared/web/web.go
package web
import "net/http"
func Probe() { http.HandleFunc("/ready", h) }
"#,
        &expect![[r"
            orders ANY /orders
            orders ANY /ready
            stock ANY /stock
        "]],
    );
}

#[test]
fn files_that_a_linux_build_leaves_out_are_not_read() {
    check(
        r#"
//- main.go
package main
import "net/http"
func main() { http.HandleFunc("/a", h) }
//- extra.go
//go:build enterprise || windows
package main
import "net/http"
func init() { http.HandleFunc("/enterprise", h) }
//- generate.go
//go:build ignore
package main
import "net/http"
func init() { http.HandleFunc("/ignored", h) }
//- service_windows.go
package main
import "net/http"
func init() { http.HandleFunc("/windows", h) }
//- main_test.go
package main
import "net/http"
func init() { http.HandleFunc("/test", h) }
"#,
        &expect![[r"
            shop ANY /a
            shop ANY /enterprise
        "]],
    );
}

#[test]
fn the_code_names_its_service() {
    check(
        r#"
//- main.go
package main
import ("net/http"; "go.opentelemetry.io/otel/semconv/v1.26.0")
const name = "checkout"
func main() { _ = semconv.ServiceNameKey.String(name); http.HandleFunc("/a", h) }
"#,
        &expect![[r"
            checkout ANY /a
        "]],
    );
}

#[test]
fn a_module_without_a_program_is_a_service() {
    check(
        r#"
//- api/routes.go
package api
import "github.com/gin-gonic/gin"
func New() *gin.Engine { e := gin.New(); e.GET("/a", h); return e }
"#,
        &expect![[r"
            shop GET /a
        "]],
    );
}

#[test]
fn a_plain_build_wins_over_a_tagged_one_and_namesakes_are_told_apart() {
    check(
        r#"
//- orders/cmd/rpc/a.go
//go:build small
package main
import "net/http"
func routes() { http.HandleFunc("/small", h) }
//- orders/cmd/rpc/main.go
package main
import "net/http"
func main() { routes() }
//- orders/cmd/rpc/z.go
//go:build !small
package main
import "net/http"
func routes() { http.HandleFunc("/all", h) }
//- stock/cmd/rpc/main.go
package main
import "net/http"
func main() { http.HandleFunc("/stock", h) }
"#,
        &expect![[r"
            orders-rpc ANY /all
            stock-rpc ANY /stock
        "]],
    );
}
