# Prints the routes of the running framework, and how it matches requests.
go mod tidy
CGO_ENABLED=0 go run .
