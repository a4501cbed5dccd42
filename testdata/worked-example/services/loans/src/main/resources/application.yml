server:
  port: 8082
spring:
  application:
    name: loans
