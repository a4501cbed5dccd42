spring:
  application:
    name: gateway
  cloud:
    gateway:
      server:
        webflux:
          routes:
            - id: catalog
              uri: ${shop.catalog.url}
              predicates:
                - Path=/api/catalog/**
              filters:
                - StripPrefix=2
            - id: stock
              uri: ${shop.stock.url}
              predicates:
                - Path=/api/stock/**
              filters:
                - StripPrefix=2
            - id: orders
              uri: ${shop.orders.url}
              predicates:
                - Path=/api/orders/**,/api/carts/**
              filters:
                - StripPrefix=1
            - id: account
              uri: ${shop.orders.url}
              predicates:
                - Path=/login,/default-ui.css,/orders/**
              filters:
                - PreserveHostHeader
            - id: payments
              uri: ${shop.payments.url}
              predicates:
                - Path=/api/payments/**,/api/receipts/**
              filters:
                - RewritePath=/api/(?<rest>.*), /v1/$\{rest}

server:
  address: 127.0.0.1
  port: 8080

shop:
  catalog:
    url: http://catalog:8081
  stock:
    url: http://stock:8082
  orders:
    url: http://orders:8083
  payments:
    url: http://payments:8084

management:
  endpoints:
    web:
      exposure:
        include: health,mappings
