-- Returns ARGV[1], then this server's clock in ms if that can be had. KEYS[1] is a scratch key, and is left empty.
local time = redis.pcall('TIME')
if not time.err then
  return ARGV[1] .. string.format('%.0f', time[1] * 1000 + math.floor(time[2] / 1000))
end
-- Without TIME, the clock is a far date less the time that is left until it. Deleting first lets SET pass maxmemory.
redis.pcall('DEL', KEYS[1])
redis.pcall('SET', KEYS[1], '!mark:clock', 'PX', 1000)
local dated = redis.pcall('PEXPIREAT', KEYS[1], '9000000000000')
local left = redis.pcall('PTTL', KEYS[1])
redis.pcall('DEL', KEYS[1])
if dated == 1 and type(left) == 'number' then
  return ARGV[1] .. string.format('%.0f', 9000000000000 - left)
end
return ARGV[1]
