// Package reports adds itself when it is imported.
package reports

import (
	modules "example.test/gin/internal/web-modules"
	"github.com/gin-gonic/gin"
)

type reports struct{}

func init() { modules.Add(new(reports)) }

func (*reports) Prefix() string { return "/reports/" }

func (r *reports) Register(routes gin.IRoutes) {
	for path, handler := range map[string]gin.HandlerFunc{"daily": r.show, "weekly": r.show} {
		routes.POST(path, handler)
	}
}

func (*reports) show(*gin.Context) {}
