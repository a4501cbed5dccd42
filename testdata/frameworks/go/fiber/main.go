package main

import (
	"fmt"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/adaptor"
)

func say(text string) fiber.Handler {
	return func(c *fiber.Ctx) error { return c.SendString(text) }
}

func admin() *fiber.App {
	app := fiber.New()
	app.Post("/flush", say("flushed"))
	return app
}

func main() {
	app := fiber.New()
	api := app.Group("api", func(c *fiber.Ctx) error { return c.Next() })
	api.Route("/books", func(books fiber.Router) {
		books.Get("/:id<maxLen(9)>", say("one")).Name("book")
		books.Get("new", say("new")).Get("/new/form", say("form"))
		books.Add(fiber.MethodDelete, "/:id/notes/:note?", say("deleted"))
	})
	api.Mount("/admin", admin())
	app.Put("/files/*", say("file"))

	// The first request makes Fiber take in the routes of mounted applications.
	printRules(adaptor.FiberApp(app), "/api/books")
	for _, route := range app.GetRoutes(true) {
		if route.Method != fiber.MethodHead {
			fmt.Println(route.Method, route.Path)
		}
	}
}
