spring:
  application:
    name: warehouse
  kafka:
    consumer:
      auto-offset-reset: earliest
shop:
  topics:
    returns: returns
dubbo:
  application:
    qos-enable: false
  registry:
    address: N/A
  protocol:
    name: dubbo
    port: ${shop.dubbo.port}
