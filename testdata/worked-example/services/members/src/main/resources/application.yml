server:
  port: 8081
spring:
  application:
    name: members
