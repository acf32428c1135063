-- Returns what the tag's key KEYS[1] holds. If it is missing, it gets the version ARGV[2], unless that is empty.
-- A version that would expire within ARGV[1] ms gets twice that. So it outlives its entries without making them expire
-- together, and is seldom touched, since each touch drops their local copies. A write intent is left as it is.
if ARGV[2] ~= '' then
  redis.call('SET', KEYS[1], ARGV[2], 'NX', 'PX', string.format('%d', 2 * ARGV[1]))
end
local version = redis.call('GET', KEYS[1]) or ''
if #version == 16 and redis.call('PTTL', KEYS[1]) < tonumber(ARGV[1]) then
  redis.call('PEXPIRE', KEYS[1], string.format('%d', 2 * ARGV[1]))
end
return { version }
