-- Makes Redis announce the name KEYS[1] to those who track it, and leaves no key. The first DEL lets it run out of memory.
redis.call('DEL', KEYS[1])
redis.call('SET', KEYS[1], '')
return redis.call('DEL', KEYS[1])
