-- Stores ARGV[1] in KEYS[1] for ARGV[2] ms (0: for ever) and deletes KEYS[2], which may be the same key.
-- Stores nothing after the deadline ARGV[3], on this server's clock: its sender has given up by then, and a late
-- write could undo a newer eviction. Returns the clock in ms, negated if it stored nothing.
-- Nothing is stored over a write intent either, and the reply is then 0.
-- GETRANGE fails on a key of another type, which is somebody's data.
if redis.call('GETRANGE', KEYS[1], 0, 7) == '!intent:' or redis.call('GETRANGE', KEYS[2], 0, 7) == '!intent:' then
  return 0
end
local time = redis.pcall('TIME')
local now
if time.err then
  -- Without TIME, the key itself tells the clock. A late write then evicts it, which is always safe.
  redis.call('SET', KEYS[1], '!mark:clock', 'PX', 1000)
  redis.call('PEXPIREAT', KEYS[1], '9000000000000')
  now = 9000000000000 - redis.call('PTTL', KEYS[1])
  redis.call('DEL', KEYS[1])
else
  now = time[1] * 1000 + math.floor(time[2] / 1000)
end
if now > tonumber(ARGV[3]) then
  return -now
end
if ARGV[2] == '0' then
  redis.call('SET', KEYS[1], ARGV[1])
else
  redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
end
if KEYS[1] ~= KEYS[2] then
  redis.call('DEL', KEYS[2])
end
return now
