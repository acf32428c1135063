-- Deletes the value in KEYS[1] and the token in KEYS[2], which may be the same key, and returns how many it deleted.
-- A write intent stays, less its holder ARGV[1] if that is given. With ARGV[2], ARGV[1] holds it for that many ms.
--
-- An intent is '!intent:', a flag, and ',holder=ms' for each holder, counted from when it was written. Its TTL is the
-- longest of those, which tells how long ago that was. The flag is 1 if the only holder found its own marker ARGV[3] in
-- the key and nobody has touched the key since, and otherwise 0.
-- GETRANGE and STRLEN fail on a key of another type, which is somebody's data.
-- The offsets are text, because Redis would spend a good part of the script's time on formatting numbers.
local intended = redis.call('GETRANGE', KEYS[2], '0', '7') == '!intent:'
if not intended and not ARGV[2] and KEYS[1] == KEYS[2] then
  return redis.call('DEL', KEYS[1])
end
local holders, longest = '', 0
if intended then
  local intent = redis.call('GET', KEYS[2])
  local written = 0
  for ms in string.gmatch(intent, '=(%d+)') do
    written = math.max(written, tonumber(ms))
  end
  local elapsed = written - redis.call('PTTL', KEYS[2])
  for holder, ms in string.gmatch(intent, ',([^=]+)=(%d+)') do
    if holder ~= ARGV[1] and ms - elapsed > 0 then
      holders = holders .. string.format(',%s=%d', holder, ms - elapsed)
      longest = math.max(longest, ms - elapsed)
    end
  end
end
local flag = '0'
if ARGV[2] then
  local head = redis.call('GETRANGE', KEYS[2], '0', '127')
  local own = ',' .. ARGV[1] .. '=' .. ARGV[2]
  if head ~= '' and (head == ARGV[3] or head == '!intent:1' .. own) then
    flag = '1'
  end
  holders = holders .. own
  longest = math.max(longest, tonumber(ARGV[2]))
end
if KEYS[1] ~= KEYS[2] then
  redis.call('STRLEN', KEYS[1])
end
-- Deleting first also lets the SET pass when Redis is out of memory.
local deleted = redis.call('DEL', KEYS[1], KEYS[2])
if holders == '' then
  return deleted
end
redis.call('SET', KEYS[2], '!intent:' .. flag .. holders, 'PX', string.format('%d', longest))
return 0
