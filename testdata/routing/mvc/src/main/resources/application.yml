server:
  address: 127.0.0.1
  servlet.context-path: /context
management.endpoints.web.exposure.include: mappings
spring:
  application.name: mvc
  data.rest.base-path: /data
  jpa.defer-datasource-initialization: true
  jpa.open-in-view: false
sample.admin: unused
---
spring.config.activate.on-profile: "on"
sample.admin: admin
