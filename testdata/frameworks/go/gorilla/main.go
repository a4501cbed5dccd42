package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/gorilla/mux"
)

type route struct {
	method, pattern string
	handler         http.HandlerFunc
}

type routes []route

var table = routes{
	route{"GET", "/{id}", ok},
	{strings.ToUpper("get"), "/new/form", ok},
	{pattern: "/{id:[0-9]+}/notes", method: http.MethodPost, handler: ok},
	{"GET", "/new", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "new") }},
}

func ok(http.ResponseWriter, *http.Request) {}

func main() {
	root := mux.NewRouter()
	books := root.PathPrefix("/api").Subrouter().PathPrefix("/books").Subrouter()
	for _, route := range table {
		books.Methods(route.method).Path(route.pattern).Name(route.pattern).Handler(route.handler)
	}
	root.HandleFunc("/settings", ok).Methods("PUT", http.MethodPatch)
	root.HandleFunc("/ping", ok)
	deletions := root.Methods("DELETE").Subrouter()
	deletions.HandleFunc("/sessions/{id}", ok)
	root.PathPrefix("/files/").HandlerFunc(ok).Methods("GET")

	root.Walk(func(route *mux.Route, _ *mux.Router, _ []*mux.Route) error {
		if route.GetHandler() == nil {
			return nil
		}
		path, _ := route.GetPathTemplate()
		if pattern, _ := route.GetPathRegexp(); !strings.HasSuffix(pattern, "$") {
			path += "*"
		}
		methods, err := route.GetMethods()
		if err != nil {
			methods = []string{"ANY"}
		}
		for _, method := range methods {
			fmt.Println(method, path)
		}
		return nil
	})
	printRules(root, "/api/books")
}
