package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
)

// printRules asks for /books/:id, and for /books/new which was declared after it.
func printRules(handler http.Handler, books string) {
	ask := func(method, path string) *httptest.ResponseRecorder {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(method, path, nil))
		return response
	}
	if ask("GET", strings.ToUpper(books)+"/7").Code == http.StatusOK {
		fmt.Println("rule ignore_case true")
	} else {
		fmt.Println("rule ignore_case false")
	}
	if ask("HEAD", books+"/7").Code == http.StatusOK {
		fmt.Println("rule get_refuses_head false")
	} else {
		fmt.Println("rule get_refuses_head true")
	}
	if ask("GET", books+"/new").Body.String() == "new" {
		fmt.Println("rule precedence literal-first")
	} else {
		fmt.Println("rule precedence declared")
	}
	slash := map[int]string{2: "ignored", 3: "redirected", 4: "refused"}
	fmt.Println("rule trailing_slash", slash[ask("GET", books+"/new/form/").Code/100])
}
