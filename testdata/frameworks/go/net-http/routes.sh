# Prints the routes of the running framework, and how it matches requests.
CGO_ENABLED=0 go run .
