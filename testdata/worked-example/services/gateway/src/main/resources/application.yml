server:
  port: 8080
spring:
  application:
    name: gateway
  cloud:
    gateway:
      server:
        webflux:
          routes:
            - id: members
              uri: http://members:8081
              predicates:
                - Path=/members/**
            - id: loans
              uri: http://loans:8082
              predicates:
                - Path=/loans/**
            - id: catalog
              uri: http://catalog:8083
              predicates:
                - Path=/books/**
