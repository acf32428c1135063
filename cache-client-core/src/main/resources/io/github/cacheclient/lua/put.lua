-- Stores ARGV[1] in KEYS[1] for ARGV[2] ms (0: for ever) and deletes KEYS[2], which may be the same key.
-- Does nothing after the deadline ARGV[3], on this server's clock: its sender has given up by then, and a late
-- write could undo a newer eviction. Returns the clock in ms, negated if it did nothing.
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if now > tonumber(ARGV[3]) then
  return -now
end
-- STRLEN fails on a key of another type, which is somebody's data.
redis.call('STRLEN', KEYS[1])
redis.call('STRLEN', KEYS[2])
if ARGV[2] == '0' then
  redis.call('SET', KEYS[1], ARGV[1])
else
  redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
end
if KEYS[1] ~= KEYS[2] then
  redis.call('DEL', KEYS[2])
end
return now
