-- Deletes KEYS[1] and its guard KEYS[2]. STRLEN fails on a key of another type, which is somebody's data.
redis.call('STRLEN', KEYS[1])
return redis.call('DEL', KEYS[1], KEYS[2])
