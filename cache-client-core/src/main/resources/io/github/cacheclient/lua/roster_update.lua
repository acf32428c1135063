-- Sets the fields of the hash KEYS[1] that ARGV lists in pairs from ARGV[2] on, and deletes those whose value is empty.
-- The hash then lasts ARGV[1] ms. Returns how many fields were new.
-- Out of memory, Redis refuses HSET unless the script has written already, which the first line counts as.
redis.call('HDEL', KEYS[1], '')
local added = 0
for i = 2, #ARGV, 2 do
  if ARGV[i + 1] == '' then
    redis.call('HDEL', KEYS[1], ARGV[i])
  else
    added = added + redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1])
  end
end
redis.call('PEXPIRE', KEYS[1], ARGV[1])
return added
