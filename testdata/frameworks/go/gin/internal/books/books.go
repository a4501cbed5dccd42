package books

import (
	"net/http"

	"github.com/gin-gonic/gin"
)

type named struct{ prefix string }

func (n named) Prefix() string { return n.prefix }

type Books struct{ named }

func New(prefix string) *Books { return &Books{named{prefix}} }

func (b *Books) Register(routes gin.IRoutes) {
	for _, route := range []struct{ method, path, answer string }{
		{http.MethodGet, "", "list"},
		{http.MethodGet, ":id", "one"},
		{http.MethodGet, "/new", "new"},
		{method: "GET", path: "/new/form"},
		{method: "DELETE", path: "/:id/notes/:note"},
	} {
		routes.Handle(route.method, route.path, func(c *gin.Context) { c.String(200, route.answer) })
	}
}

// Retired is never called, so its route is not served.
func Retired(routes *gin.Engine) { routes.GET("/retired", func(*gin.Context) {}) }
