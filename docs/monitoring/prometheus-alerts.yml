# Alert rules for CacheClient. List this file under rule_files in prometheus.yml.
groups:
  - name: cache-client
    rules:
      - alert: CacheClientRedisOutOfReach
        expr: cache_client_outage == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} cannot reach a Redis node"
          description: The database takes that node's reads, under the load cap. Restore Redis.

      - alert: CacheClientOverloaded
        expr: sum by (job, cache) (rate(cache_client_overloads_total[2m])) > 0
        for: 3m
        labels:
          severity: critical
        annotations:
          summary: "Region {{ $labels.cache }} of {{ $labels.job }} is refusing reads"
          description: Loads are too slow for the cap. Look at the database before raising max-concurrent-loads.

      - alert: CacheClientEvictionsPending
        expr: cache_client_pending_evictions + cache_client_pending_clears > 0
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has evictions that Redis has not confirmed"
          description: Instances that can read Redis may serve old values. The instance's cacheClient health gives the reason.

      - alert: CacheClientLoadsFailing
        expr: >-
          sum by (job, cache) (rate(cache_client_load_failures_total[2m]))
          / sum by (job, cache) (rate(cache_client_loads_seconds_count[2m])) > 0.05
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Over 5% of the loads of region {{ $labels.cache }} of {{ $labels.job }} fail"
          description: Callers get the loader's exception, or an expired value under stale-if-error. Look at the database.

      - alert: CacheClientRebuildsFailing
        expr: sum by (job, cache) (rate(cache_client_rebuild_failures_total[2m])) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Background rebuilds of region {{ $labels.cache }} of {{ $labels.job }} fail"
          description: Expired values are served until max-stale. The log has the loader's exception.

      - alert: CacheClientUndecodableEntries
        expr: sum by (job, cache) (rate(cache_client_undecodable_total[5m])) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Region {{ $labels.cache }} of {{ $labels.job }} keeps finding entries that it cannot decode"
          description: Two programs probably write different types under one prefix. Give each a prefix of its own.

      - alert: CacheClientFilterNotActive
        expr: max by (job, cache, state) (cache_client_filter_state{state!="active", state!="unreachable"}) == 1
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "The Bloom filter of region {{ $labels.cache }} of {{ $labels.job }} is {{ $labels.state }}"
          description: Unknown ids reach the database. Call rebuildFilter; if it is overfull, raise bloom.expected-ids first.

      - alert: CacheClientLocalTierBypassed
        expr: cache_client_local_serving == 0 unless on (job, instance) cache_client_outage == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} bypasses the local tier of region {{ $labels.cache }}"
          description: Redis takes all of the region's reads. The instance's cacheClient health gives the reason.
