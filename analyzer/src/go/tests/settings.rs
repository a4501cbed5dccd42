//! Paths and topics that come from configuration.

use expect_test::expect;

use super::check;

#[test]
fn a_struct_is_filled_from_the_files_that_agree() {
    check(
        r#"
//- main.go
package main
import gin kafka viper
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
import flag http github.com/caarlos0/env/v11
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
import http example.com/vault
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
