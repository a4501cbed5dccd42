spring:
  application:
    name: stock

server:
  address: 127.0.0.1
  port: 8082

shop:
  catalog:
    url: http://catalog:8081
  clearance:
    delay: 2s

management:
  endpoints:
    web:
      exposure:
        include: health,mappings
