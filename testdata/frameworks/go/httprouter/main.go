package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/julienschmidt/httprouter"
)

// The router cannot list its routes, so each is confirmed by a request that must reach it.
func confirm(router http.Handler, method, pattern, path string) {
	response := httptest.NewRecorder()
	router.ServeHTTP(response, httptest.NewRequest(method, path, nil))
	if response.Code == http.StatusOK {
		fmt.Println(method, pattern)
	}
}

func main() {
	router := httprouter.New()
	ok := func(http.ResponseWriter, *http.Request, httprouter.Params) {}
	router.GET("/books/:id", ok)
	router.Handle("PUT", "/files/*rest", ok)
	router.HandlerFunc(http.MethodPost, "/books", func(http.ResponseWriter, *http.Request) {})

	confirm(router, "GET", "/books/:id", "/books/7")
	confirm(router, "HEAD", "/books/:id", "/books/7")
	confirm(router, "PUT", "/files/*rest", "/files/a/b")
	confirm(router, "POST", "/books", "/books")
}
