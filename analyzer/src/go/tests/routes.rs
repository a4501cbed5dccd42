//! Routers as values, and the ways in which Go code hands them around.

use expect_test::expect;

use super::{check, scanned};

#[test]
fn generated_routes_follow_an_unset_base_url_and_a_given_router() {
    check(
        r#"
//- main.go
package main
import "github.com/go-chi/chi/v5"
type Options struct { BaseURL string; BaseRouter chi.Router }
func handler(options Options) chi.Router {
	r := options.BaseRouter
	if r == nil { r = chi.NewRouter() }
	r.Group(func(r chi.Router) { r.Get(options.BaseURL+"/pets", list) })
	return r
}
func main() {
	root := chi.NewRouter()
	root.Route("/api", func(r chi.Router) { handler(Options{BaseRouter: r}) })
}
"#,
        &expect![[r"
            shop GET /api/pets
        "]],
    );
}

#[test]
fn a_router_of_another_framework_keeps_its_whole_path() {
    check(
        r#"
//- main.go
package main
import ("github.com/go-chi/chi/v5"; "github.com/gin-gonic/gin"; "net/http")
func main() {
	inner := http.NewServeMux()
	inner.HandleFunc("GET /legacy/orders", list)
	stripped := http.NewServeMux()
	stripped.HandleFunc("GET /users", list)
	root := chi.NewRouter()
	root.Mount("/legacy", inner)
	engine := gin.New()
	engine.Group("/old").Any("/*rest", gin.WrapH(http.StripPrefix("/old", stripped)))
	engine.GET("/routes", describe(engine))
}
func wrap(next http.Handler) http.Handler { return http.HandlerFunc(func() {}) }
func guarded() http.Handler { m := http.NewServeMux(); m.HandleFunc("GET /v1/a", list); return wrap(m) }
func init() { http.Handle("/v1/", guarded()) }
func describe(engine *gin.Engine) gin.HandlerFunc { return func(c *gin.Context) {} }
"#,
        &expect![[r"
            shop GET /legacy/orders
            shop GET /old/users
            shop GET /routes
            shop GET /v1/a
        "]],
    );
}

#[test]
fn files_and_metrics_are_no_endpoints() {
    check(
        r#"
//- main.go
package main
import ("net/http"; "github.com/prometheus/client_golang/prometheus/promhttp")
func main() {
	http.Handle("/static/", http.StripPrefix("/static/", http.FileServer(http.Dir("."))))
	http.Handle("/metrics", promhttp.Handler())
	http.Handle("/counted", promhttp.InstrumentHandlerCounter(nil, http.HandlerFunc(list)))
}
func list(w http.ResponseWriter, r *http.Request) {}
"#,
        &expect![[r"
            shop ANY /counted
        "]],
    );
}

#[test]
fn an_earlier_route_shadows_a_later_one_unless_it_is_narrowed() {
    check(
        r#"
//- main.go
package main
import "github.com/gorilla/mux"
func main() {
	r := mux.NewRouter()
	r.HandleFunc("/a/{id}", show).Methods("GET")
	r.HandleFunc("/a/new", show).Methods("GET")
	r.HandleFunc("/b/{id}", show).Methods("GET").Queries("old", "1")
	r.HandleFunc("/b/new", show).Methods("GET", "HEAD", "OPTIONS")
}
"#,
        &expect![[r"
            shop GET /a/new (shadowed)
            shop GET /a/{id}
            shop GET /b/new
            shop GET /b/{id}
        "]],
    );
}

#[test]
fn errors_switches_and_singletons_do_not_end_the_walk() {
    check(
        r#"
//- main.go
package main
import ("github.com/gin-gonic/gin"; "os"; "sync"; "github.com/swaggo/gin-swagger")
var engine *gin.Engine
var once sync.Once
func get() *gin.Engine { once.Do(func() { engine = gin.New() }); return engine }
func open() (*gin.RouterGroup, error) {
	if _, err := os.Open("x"); err != nil { return nil, err }
	return get().Group("/v1"), nil
}
func main() {
	api, err := open()
	if err != nil { return }
	api.GET("/swagger/*any", ginSwagger.WrapHandler(nil))
	for _, kind := range []string{"read", "write"} {
		switch kind {
		case "none", "read":
			api.GET("/a", h)
			break
		default:
			go func() { api.PUT("/b", h) }()
		}
	}
}
"#,
        &expect![[r"
            shop GET /v1/a
            shop PUT /v1/b
        "]],
    );
}

#[test]
fn fx_hands_a_provided_group_to_each_controller() {
    check(
        r#"
//- main.go
package main
import ("go.uber.org/fx"; "github.com/gin-gonic/gin")
type Controller interface { Attach(*gin.RouterGroup) }
type Params struct { fx.In; Group *gin.RouterGroup; Controllers []Controller `group:"controllers"` }
type Orders struct{ prefix string }
func NewOrders() *Orders { return &Orders{"/orders"} }
func (o *Orders) Attach(group *gin.RouterGroup) { group.GET(o.prefix, list) }
var orders = fx.Module("orders", fx.Provide(fx.Annotate(NewOrders, fx.As(new(Controller)))))
func main() {
	fx.New(
		fx.Invoke(func(p Params) { for _, c := range p.Controllers { c.Attach(p.Group) } }),
		fx.Provide(func() *gin.Engine { return gin.New() }),
		fx.Provide(func(e *gin.Engine) (*gin.RouterGroup, error) { return e.Group("/api"), nil }),
		orders,
	).Run()
}
"#,
        &expect![[r"
            shop GET /api/orders
        "]],
    );
}

#[test]
fn go_zero_lists_its_routes_as_structs() {
    check(
        r#"
//- main.go
package main
import ("net/http"; "github.com/zeromicro/go-zero/rest")
func main() {
	server := rest.MustNewServer(conf)
	server.AddRoutes(
		rest.WithMiddlewares(nil, []rest.Route{{Method: http.MethodPost, Path: "/orders/:id", Handler: h}}...),
		rest.WithPrefix("/v1"),
	)
}
"#,
        &expect![[r"
            shop POST /v1/orders/{id}
        "]],
    );
}

#[test]
fn a_computed_path_and_an_unknown_framework_are_unresolved() {
    check(
        r#"
//- main.go
package main
import ("github.com/labstack/echo/v4"; "github.com/kataras/iris/v12"; "example.com/db")
func main() {
	e := echo.New()
	e.GET("/known", h)
	for _, table := range db.Tables() { e.GET("/"+table, h) }
}
"#,
        &expect![[r"
            shop GET /known
            unresolved unsupported-routes shop/main.go:2
            unresolved unsupported-routes shop/main.go:6
        "]],
    );
}

#[test]
fn braces_in_strings_comments_and_types_do_not_end_a_body() {
    check(
        r#"
//- main.go
package main
import "net/http"
var (
	first, second = "/a", "/b" +
		"/c"
	brace = '{'
)
func empty() struct{} { return struct{}{} }
func generic[T interface{ ~string }](path T) (r interface{}) {
	_ = "}\"" + `}` // }
	/* } */ http.HandleFunc(string(path), h)
	return
}
func main() { generic(first); generic[string](second) }
"#,
        &expect![[r"
            shop ANY /a
            shop ANY /b/c
        "]],
    );
}

#[test]
fn code_that_is_nested_too_deeply_is_unresolved() {
    let (open, close) = ("{".repeat(5_000), "}".repeat(5_000));
    let body = format!("{open} http.HandleFunc(\"/a\", h) {close}");
    let inventory =
        scanned(&format!("//- main.go\npackage main\nimport \"net/http\"\nfunc main() {body}"));
    assert!(inventory.endpoints.is_empty() && !inventory.unresolved.is_empty());
}

#[test]
fn named_functions_lists_and_maps_keep_their_methods_and_item_types() {
    check(
        r#"
//- main.go
package main
import "github.com/gorilla/mux"
type server struct{ prefix string }
type option interface{ apply(*server) }
type optionFunc func(*server)
func (f optionFunc) apply(s *server) { f(s) }
type Route struct{ Method, Path string }
type ByName map[string]Route
type Routes []Route
func (routes Routes) add(r *mux.Router) {
	for _, route := range routes { r.HandleFunc(route.Path, h).Methods(route.Method) }
}
func main() {
	s := &server{prefix: "/old"}
	var o option = optionFunc(func(s *server) { s.prefix = "/new" })
	o.apply(s)
	r := mux.NewRouter().PathPrefix(s.prefix).Subrouter()
	Routes{{"GET", "/a"}}.add(r)
	for _, route := range (ByName{"b": {"PUT", "/b"}}) { r.HandleFunc(route.Path, h).Methods(route.Method) }
}
"#,
        &expect![[r"
            shop GET /new/a
            shop PUT /new/b
        "]],
    );
}

#[test]
fn a_prefix_is_stripped_by_hand_and_a_second_copy_is_not_served() {
    check(
        r#"
//- main.go
package main
import ("github.com/gorilla/mux"; "net/http")
type Users struct{ *mux.Router }
func NewUsers() *Users { u := &Users{mux.NewRouter()}; u.Handle("/users", h); return u }
type Front struct{ users *Users }
func (f *Front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	http.StripPrefix("/api", f.users).ServeHTTP(w, r)
}
func main() { _ = NewUsers(); http.ListenAndServe(":80", &Front{NewUsers()}) }
"#,
        &expect![[r"
            shop ANY /api/users
        "]],
    );
}

#[test]
fn hertz_and_routegroup_need_nothing_but_their_models() {
    check(
        r#"
//- main.go
package main
import ("net/http"; "github.com/cloudwego/hertz/pkg/app/server"; "github.com/go-pkgz/routegroup")
func main() {
	server.Default().Group("v1").GET("/orders/:id", h)
	routegroup.New(http.NewServeMux()).Mount("/v2").Route(func(r *routegroup.Bundle) {
		r.With(auth).HandleFunc("PUT /orders/{id}", h)
	})
}
"#,
        &expect![[r"
            shop GET /v1/orders/{id}
            shop PUT /v2/orders/{id}
        "]],
    );
}

#[test]
fn an_embedded_handler_and_the_default_mux_are_routers() {
    check(
        r#"
//- main.go
package main
import ("net/http"; "github.com/go-chi/chi/v5")
type Api struct{ http.Handler }
func wrap(r chi.Router) http.Handler { return http.HandlerFunc(func() { r.ServeHTTP() }) }
func main() {
	inner := chi.NewRouter()
	inner.Get("/items", h)
	chi.NewRouter().Mount("/api", &Api{wrap(inner)})
	probes := http.DefaultServeMux
	probes.HandleFunc("/ready", h)
}
"#,
        &expect![[r"
            shop GET /api/items
            shop ANY /ready
        "]],
    );
}

#[test]
fn a_route_that_does_not_run_is_unresolved_whatever_its_path_looks_like() {
    check(
        r#"
//- main.go
package main
import "github.com/gin-gonic/gin"
const hasBeta, betaPath, base = false, "/beta", ""
func main() {
    r := gin.New()
    r.GET("/", handle)
    if hasBeta {
        r.GET(betaPath, handle)
        r.POST("votes", handle)
        cache.GET(betaPath, handle)
    }
    if base != "" { r.GET(base+"/", handle) }
}
func handle(c *gin.Context) {}
"#,
        &expect![[r"
            shop GET /
            unresolved unsupported-routes shop/main.go:8
            unresolved unsupported-routes shop/main.go:9
        "]],
    );
}

#[test]
fn an_engine_from_an_unknown_library_is_known_by_the_type_that_it_is_passed_as() {
    check(
        r#"
//- main.go
package main
import ("github.com/gin-gonic/gin"; "example.com/kit")
func main() {
    r := kit.GetEngine()
    pages(r)
    nodes(r.Group("/api"))
}
func pages(r *gin.Engine) { r.GET("/home", handle) }
func nodes(r *gin.RouterGroup) { r.GET("nodes", handle) }
func handle(c *gin.Context) {}
"#,
        &expect![[r"
            shop GET /api/nodes
            shop GET /home
        "]],
    );
}
