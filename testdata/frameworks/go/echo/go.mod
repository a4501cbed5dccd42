module example.test/echo

go 1.24

require github.com/labstack/echo/v4 v4.16.6
