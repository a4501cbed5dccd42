// Package modules is named differently from its folder.
package modules

import "github.com/gin-gonic/gin"

type Module interface {
	Prefix() string
	Register(gin.IRoutes)
}

var registered []Module

func Add(module Module) { registered = append(registered, module) }

func Mount(parent *gin.RouterGroup, more ...Module) {
	all := append(registered, more...)
	for i := 0; i < len(all); i++ {
		all[i].Register(parent.Group(all[i].Prefix()))
	}
}
