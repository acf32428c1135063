-- Appends ARGV[2] to KEYS[1] if that is ARGV[1] bytes long, so that an upload can never have a hole.
if redis.call('STRLEN', KEYS[1]) ~= tonumber(ARGV[1]) then
  return 0
end
redis.call('APPEND', KEYS[1], ARGV[2])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])
