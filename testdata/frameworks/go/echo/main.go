package main

import (
	"fmt"
	"net/http"
	"os"
	"path"

	"github.com/labstack/echo/v4"
)

type option func(*server)

type server struct {
	echo   *echo.Echo
	prefix string
}

func withPrefix(prefix string) option { return func(s *server) { s.prefix = prefix } }

func setting(name, fallback string) string {
	if value := os.Getenv(name); value != "" {
		return value
	}
	return fallback
}

func say(text string) echo.HandlerFunc {
	return func(c echo.Context) error { return c.String(http.StatusOK, text) }
}

func newServer(options ...option) *server {
	s := &server{echo: echo.New(), prefix: "/unused"}
	for _, apply := range options {
		apply(s)
	}
	return s
}

func (s *server) routes() {
	books := s.echo.Group(s.prefix).Group("/books")
	books.GET("/:id", say("one"))
	books.GET("/new", say("new"))
	books.GET(path.Join("/", "new", "form"), say("form"))
	// Echo joins text as it is.
	books.POST("tore", say("store"))
	books.Add(http.MethodDelete, "/:id", say("deleted"))
	s.echo.Match([]string{"PUT", "PATCH"}, "/files/*", say("file"))
}

func main() {
	s := newServer(withPrefix(setting("SAMPLE_PREFIX", "/api")))
	s.routes()
	for _, route := range s.echo.Routes() {
		fmt.Println(route.Method, route.Path)
	}
	printRules(s.echo, "/api/books")
}
