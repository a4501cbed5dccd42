spring:
  application:
    name: payments

server:
  address: 127.0.0.1
  port: 8084

shop:
  orders:
    url: http://orders:8083

management:
  endpoints:
    web:
      exposure:
        include: health,mappings
