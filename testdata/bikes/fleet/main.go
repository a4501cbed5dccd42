package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
)

func main() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /bikes", logged)
	mux.HandleFunc("GET /bikes/{id}", bike)
	mux.HandleFunc("GET /bikes/broken", logged)
	for _, method := range []string{http.MethodPut, http.MethodDelete} {
		mux.HandleFunc(method+" /bikes/{id}/lock", logged)
	}
	mux.HandleFunc("POST /bikes/{id}/repairs", logged)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("FLEET_PORT"), traced(mux)))
}

func bike(response http.ResponseWriter, request *http.Request) {
	logged(response, request)
	if request.PathValue("id") == "0" {
		http.NotFound(response, request)
	}
}

func logged(_ http.ResponseWriter, request *http.Request) {
	file, err := os.OpenFile(os.Getenv("HANDLER_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	fmt.Fprintf(file, "fleet %s\t%s\n", request.Pattern, request.Header.Get("X-Logged-Test"))
}
