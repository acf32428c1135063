# Settings that only the drills need. A drill's two sides share its region's prefix and TTL.
cache-client:
  regions:
    unknown-ids:
      key-prefix: "sample:drill:unknown-ids:"
      ttl: 10m
      bloom:
        expected-ids: 10000
    hot-key:
      key-prefix: "sample:drill:hot-key:"
      ttl: 2s
      strategy: logical-expire
    mass-expiry:
      key-prefix: "sample:drill:mass-expiry:"
      ttl: 4500ms
      jitter: 0.4
    redis-down:
      key-prefix: "sample:drill:redis-down:"
      ttl: 10m
    update-race:
      key-prefix: "sample:drill:update-race:"
      ttl: 10m
    writer-dies:
      key-prefix: "sample:drill:writer-dies:"
      ttl: 10m

spring:
  data:
    redis:
      timeout: 200ms # For the unprotected side, which would otherwise wait a minute for a dead Redis.
  datasource:
    hikari:
      maximum-pool-size: 32 # As many connections as CacheClient allows loads, so that neither side has more.
  sql:
    init:
      schema-locations: classpath:schema.sql, classpath:drills.sql
