cache-client:
  regions:
    shop:
      key-prefix: "sample:shop:"
      ttl: 10m
      bloom:
        expected-ids: 100000
    shop-pages:
      key-prefix: "sample:shop-pages:"
      ttl: 10m
    shop-types:
      key-prefix: "sample:shop-types:"
      ttl: 1h
      strategy: logical-expire

server:
  address: 127.0.0.1

spring:
  application:
    name: cache-client-sample
  config:
    import: classpath:drills.yml
  data:
    redis:
      repositories:
        enabled: false
  jackson:
    deserialization:
      accept-float-as-int: false
      fail-on-unknown-properties: true
    factory:
      constraints:
        read:
          max-document-length: 16000
  main:
    banner-mode: "off"
  mvc:
    problemdetails:
      enabled: true

management:
  endpoints:
    web:
      exposure:
        include: health, metrics, prometheus, cacheclient, cacheclientadmin
  endpoint:
    cacheclientadmin:
      access: unrestricted # It can evict. The sample listens on loopback only; elsewhere, put it behind a login.
    health:
      show-details: always
  health:
    redis:
      enabled: false # It would report the application down while CacheClient is still answering.
