-- Runs the command in ARGV on the node that owns KEYS[1], for drivers that route by key alone.
return { redis.call(unpack(ARGV)) }
