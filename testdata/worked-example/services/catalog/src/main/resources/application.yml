server:
  port: 8083
spring:
  application:
    name: catalog
