package main

import (
	"fmt"
	"io"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
)

type say string

func (s say) ServeHTTP(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, string(s)) }

func ok(http.ResponseWriter, *http.Request) {}

type books struct{}

func (books) routes(r chi.Router) {
	r.Get("/", ok)
	r.Route("/{id}", func(r chi.Router) {
		r.Get("/", ok)
		r.With(middleware.NoCache).Delete("/notes/{note:[a-z]{2}}", ok)
	})
	r.Method(http.MethodGet, "/new", say("new"))
	r.Group(func(r chi.Router) { r.MethodFunc("GET", "/new/form", ok) })
}

func admin() http.Handler {
	r := chi.NewRouter()
	r.Post("/flush", ok)
	return r
}

func main() {
	root, api := chi.NewRouter(), chi.NewMux()
	root.Mount("/api", api)
	api.Route("/books", books{}.routes)
	for _, version := range []string{"v1", "v2"} {
		api.Mount("/"+version+"/admin", admin())
	}
	root.Get("/files/*", ok)

	chi.Walk(root, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		fmt.Println(method, route)
		return nil
	})
	printRules(root, "/api/books")
}
