//! Paths and topics that come from configuration.

use expect_test::expect;

use super::{check, scanned, show};

#[test]
fn a_struct_is_filled_from_the_files_that_agree() {
    check(
        r#"
//- main.go
package main
import ("github.com/gin-gonic/gin"; "github.com/segmentio/kafka-go"; "github.com/spf13/viper")
type Topic struct { Name string `mapstructure:"topic_name"` }
type Config struct {
	HTTP struct { BasePath string }
	Paid, Sent Topic
}
func main() {
	var cfg Config
	viper.Unmarshal(&cfg)
	gin.New().Group(cfg.HTTP.BasePath).GET("/orders", h)
	kafka.NewReader(kafka.ReaderConfig{Topic: cfg.Paid.Name})
	kafka.NewReader(kafka.ReaderConfig{Topic: cfg.Sent.Name})
}
//- config/dev.yaml
http: { basePath: /api }
paid: { topic_name: paid }
sent: { topic_name: dev.sent }
//- config/prod.toml
paid.topic_name = "paid"
sent.topic_name = "prod.sent"
"#,
        &expect![[r"
            shop GET /api/orders
            shop KAFKA paid
            unresolved unread-listener shop/main.go:13
        "]],
    );
}

#[test]
fn tags_and_flags_give_defaults() {
    check(
        r#"
//- main.go
package main
import ("flag"; "net/http"; "github.com/caarlos0/env/v11")
type Config struct { Prefix string `env:"PREFIX" envDefault:"/api"` }
var admin = flag.String("admin", "/admin", "help")
func main() {
	cfg, hook := &Config{}, ""
	flag.StringVar(&hook, "hook", "/hook", "help")
	env.Parse(cfg)
	for _, path := range []string{cfg.Prefix, *admin, hook} { http.HandleFunc(path, h) }
}
"#,
        &expect![[r"
            shop ANY /admin
            shop ANY /api
            shop ANY /hook
        "]],
    );
}

#[test]
fn a_field_that_an_unknown_library_may_set_is_not_empty() {
    check(
        r#"
//- main.go
package main
import ("net/http"; "example.com/vault")
type Config struct { Prefix string }
func main() {
	cfg := Config{}
	vault.Fill(&cfg)
	http.HandleFunc(cfg.Prefix+"/orders", h)
}
"#,
        &expect![[r"
            unresolved unsupported-routes shop/main.go:7
        "]],
    );
}

#[test]
fn variables_come_from_a_loaded_file_or_from_their_defaults() {
    check(
        r#"
//- .env
export FIRST="/first" # a comment
//- main.go
package main
import ("cmp"; "os"; "net/http"; "github.com/joho/godotenv")
func setting(name, fallback string) string {
	if value := os.Getenv(name); len(value) > 0 { return value }
	return fallback
}
func main() {
	godotenv.Load()
	http.HandleFunc(setting("FIRST", "/unused"), h)
	http.HandleFunc(setting("SECOND", "/second"), h)
	http.HandleFunc(cmp.Or(os.Getenv("THIRD"), "/third"), h)
}
"#,
        &expect![[r"
            shop ANY /first
            shop ANY /second
            shop ANY /third
        "]],
    );
}

#[test]
fn an_unknown_base_path_is_taken_as_empty_with_a_notice() {
    let inventory = scanned(
        r#"
//- main.go
package main
import ("github.com/gin-gonic/gin"; "example.com/cli")
type Config struct { RootPath string }
func main() {
	cfg := Config{RootPath: cli.Argument("root")}
	gin.New().Group(cfg.RootPath).GET("/orders", h)
}
"#,
    );
    assert_eq!(show(&inventory), "shop GET /orders\n");
    assert_eq!(inventory.notices[0].code, "base-path-assumed");
}

#[test]
fn a_loader_that_refuses_an_unset_variable_still_gives_its_settings() {
    check(
        r#"
//- main.go
package main
import ("errors"; "os"; "github.com/gin-gonic/gin")
type Config struct { Prefix string }
func load() (*Config, error) {
	if os.Getenv("DATABASE") == "" { return nil, errors.New("no database") }
	return &Config{Prefix: "/api"}, nil
}
func main() { cfg, _ := load(); gin.New().Group(cfg.Prefix).GET("/orders", h) }
"#,
        &expect![[r"
            shop GET /api/orders
        "]],
    );
}

#[test]
fn a_base_path_is_followed_through_flags_urls_and_mended_slashes() {
    check(
        r#"
//- main.go
package main
import ("flag"; "net/http"; "net/url"; "path"; "github.com/alexflint/go-arg")
type Args struct { Base string `arg:"env:BASE" default:"/logs"` }
var spam string
func main() {
    var args Args
    arg.MustParse(&args)
    http.HandleFunc(args.Base+"/tail", handle)
    flag.StringVar(&spam, "spam", "", "help")
    if spam != "" { http.HandleFunc("/spam", handle) }
    site, _ := url.Parse(flag.Arg(0))
    http.HandleFunc(site.Path+"/ping", handle)
    fixed, _ := url.Parse("https://example.com/shop")
    http.HandleFunc(fixed.Path+"/cart", handle)
    root := ""
    if !path.IsAbs(root) { root = "/" }
    http.HandleFunc(path.Join(root, "/web"), handle)
}
func handle(w http.ResponseWriter, r *http.Request) {}
"#,
        &expect![[r"
            shop ANY /logs/tail
            shop ANY /ping
            shop ANY /shop/cart
            shop ANY /spam
            shop ANY /web
        "]],
    );
}

#[test]
fn a_route_that_a_setting_turns_on_through_a_variable_counts() {
    check(
        r#"
//- main.go
package main
import ("net/http"; "os"; "github.com/spf13/cobra")
var spam string
var root = &cobra.Command{Run: func(*cobra.Command, []string) {
    provider := "none"
    if os.Getenv("AUTH") == "simple" { provider = "simple" }
    if provider == "simple" { http.HandleFunc("/token", handle) }
    if spam != "" { http.HandleFunc("/spam", handle) }
}}
func init() { root.Flags().StringVar(&spam, "spam", "", "help") }
func main() { root.Execute() }
func handle(w http.ResponseWriter, r *http.Request) {}
//- dump.go
package main
func init() { root.AddCommand(nil) }
"#,
        &expect![[r"
            shop ANY /spam
            shop ANY /token
        "]],
    );
}
