spring:
  main.banner-mode: off
  # There is no default port, so a test can reach only a server that it started.
  redis: &redis
    host: 127.0.0.1
    port: ${test.redis.port}
  data.redis: *redis
  cache.cache-names: boots # Gives Boot a cache to meter beside ours.
server:
  address: 127.0.0.1
  port: 0
management:
  endpoints.web.exposure.include: health,prometheus,cacheclient
  endpoint.health.show-details: always
  health.redis.enabled: false
logging.level.root: warn

cache-client:
  redis-timeout: 20s # A busy machine is not an outage.
  spring-cache.enabled: true
  regions:
    shop:
      key-prefix: "cache:shop:"
      ttl: 10m
    hot:
      key-prefix: "cache:hot:"
      local.enabled: true
    known:
      key-prefix: "cache:known:"
      bloom.expected-ids: 1000
    narrow:
      max-concurrent-loads: 1
      load-timeout: 200ms
