-- Stores ARGV[2] in KEYS[1] for ARGV[3] ms (0: for ever), if the guard KEYS[2] still holds ARGV[1].
-- The guard is the key itself, or a side key; then a value that other code stored meanwhile wins.
if redis.call('GET', KEYS[2]) ~= ARGV[1] then
  return 0
end
-- Out of memory, Redis refuses SET unless the script has written already. So a rebuild can replace a stale value.
redis.call('DEL', KEYS[2])
if KEYS[1] ~= KEYS[2] and redis.call('EXISTS', KEYS[1]) == 1 then
  return 0
end
if ARGV[3] == '0' then
  redis.call('SET', KEYS[1], ARGV[2])
else
  redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
end
return 1
