spring:
  application:
    name: catalog

server:
  address: 127.0.0.1
  port: 8081

shop:
  stock:
    url: http://stock:8082

management:
  endpoints:
    web:
      exposure:
        include: health,mappings
