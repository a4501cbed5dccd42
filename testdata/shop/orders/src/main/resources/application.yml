spring:
  application:
    name: orders
  security:
    user:
      name: customer
      password: oolong
      roles: CUSTOMER

server:
  address: 127.0.0.1
  port: 8083
  error:
    include-message: always

shop:
  catalog:
    url: http://catalog:8081
  stock:
    url: http://stock:8082
  payments:
    url: http://payments:8084

management:
  endpoints:
    web:
      exposure:
        include: health,mappings
