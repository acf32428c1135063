-- Sets the bits from ARGV[2] on in the filter KEYS[1] and in its staging bitmap KEYS[2], creating neither.
-- A bitmap whose header does not start with the shape ARGV[1] cannot take the id, so it must go.
-- Out of memory, Redis refuses SETBIT unless the script has written already, which keeping the TTL counts as.
redis.call('PEXPIRE', KEYS[1], math.max(redis.call('PTTL', KEYS[1]), 1))
if redis.call('GETRANGE', KEYS[1], 0, #ARGV[1] - 1) == ARGV[1] then
  for i = 2, #ARGV do
    redis.call('SETBIT', KEYS[1], ARGV[i], 1)
  end
elseif redis.call('EXISTS', KEYS[1]) == 1 then
  redis.call('DEL', KEYS[1])
end
if redis.call('GETRANGE', KEYS[2], 0, #ARGV[1] - 1) == ARGV[1] then
  for i = 2, #ARGV do
    redis.call('SETBIT', KEYS[2], ARGV[i], 1)
  end
elseif redis.call('EXISTS', KEYS[2]) == 1 then
  redis.call('DEL', KEYS[2])
end
return 1
