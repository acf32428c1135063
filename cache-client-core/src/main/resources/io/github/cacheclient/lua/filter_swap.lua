-- Makes the upload KEYS[3], with the ids added to the staging bitmap KEYS[2], the filter KEYS[1] for ARGV[3] ms.
-- Only if the staging header is still ARGV[1] and the upload has all its ARGV[2] bytes.
if redis.call('GETRANGE', KEYS[2], 0, #ARGV[1] - 1) ~= ARGV[1] or redis.call('STRLEN', KEYS[3]) ~= tonumber(ARGV[2]) then
  redis.call('DEL', KEYS[3])
  return 0
end
redis.call('BITOP', 'OR', KEYS[1], KEYS[2], KEYS[3])
redis.call('DEL', KEYS[2], KEYS[3])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])
