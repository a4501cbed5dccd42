module example.test/gin

go 1.24

require github.com/gin-gonic/gin v1.13.0
