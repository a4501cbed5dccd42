package main

import (
	"fmt"
	"net/http"

	"example.test/gin/internal/books"
	_ "example.test/gin/internal/reports"
	"example.test/gin/internal/web-modules"
	"github.com/gin-gonic/gin"
)

const version = 2

type server struct {
	*gin.Engine
	api *gin.RouterGroup
}

func newServer() (s *server, err error) {
	s = &server{Engine: gin.New()}
	s.api = s.Group(fmt.Sprintf("api/v%d", version))
	return
}

func ok(*gin.Context) {}

func main() {
	gin.SetMode(gin.ReleaseMode)
	s, err := newServer()
	if err != nil {
		panic(err)
	}
	s.GET("", ok)
	s.Match([]string{http.MethodPut, "PATCH"}, "/settings", ok)
	s.Group("/files").Use(gin.Recovery()).GET("/*rest", ok).DELETE("/*rest", ok)
	modules.Mount(s.api, books.New("books"))

	for _, route := range s.Routes() {
		fmt.Println(route.Method, route.Path)
	}
	printRules(s, "/api/v2/books")
}
