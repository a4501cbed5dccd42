spring:
  application:
    name: storefront
dubbo:
  application:
    qos-enable: false
  registry:
    address: N/A
  consumer:
    timeout: 60000
    retries: 0
