package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
)

// A ServeMux cannot list its routes. So each handler prints the pattern that chose it, behind the
// prefix that was stripped on the way, and main asks for a path of each.
func report(w http.ResponseWriter, r *http.Request) {
	method, pattern, hasMethod := strings.Cut(r.Pattern, " ")
	if !hasMethod {
		method, pattern = "ANY", method
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "*"
	}
	fmt.Println(method, strings.TrimSuffix(r.RequestURI, r.URL.Path)+strings.TrimSuffix(pattern, "{$}"))
	io.WriteString(w, strings.TrimPrefix(pattern, "/books/"))
}

func logged(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
}

type admin struct{ mux *http.ServeMux }

func (a admin) ServeHTTP(w http.ResponseWriter, r *http.Request) { a.mux.ServeHTTP(w, r) }

func newAdmin() http.Handler {
	a := admin{mux: &http.ServeMux{}}
	a.mux.HandleFunc("POST /admin/flush", report)
	return a
}

func main() {
	api := http.NewServeMux()
	get := func(path string) { api.HandleFunc(http.MethodGet+" /books"+path, report) }
	get("/{id}")
	get("/new")
	get("/new/form")
	api.Handle("DELETE /shelves/{$}", logged(http.HandlerFunc(report)))

	http.Handle("/api/", logged(http.StripPrefix("/api", api)))
	http.Handle("/admin/", newAdmin())
	http.HandleFunc("PUT /files/{rest...}", report)
	http.HandleFunc("/hooks/", report)

	for _, request := range []string{
		"GET /api/books/new/form", "DELETE /api/shelves/", "POST /admin/flush", "PUT /files/a/b", "POST /hooks/a/b",
	} {
		method, path, _ := strings.Cut(request, " ")
		http.DefaultServeMux.ServeHTTP(httptest.NewRecorder(), httptest.NewRequest(method, path, nil))
	}
	printRules(http.DefaultServeMux, "/api/books")
}
