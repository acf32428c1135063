-- Returns how many keys the database has, then the fields and values of the hash KEYS[1].
-- An instance's prefixes ('p:') are many, and are left out unless that instance owes a report ('o:').
local size = redis.pcall('DBSIZE')
local reply = { type(size) == 'number' and tostring(size) or '' }
for _, field in ipairs(redis.call('HKEYS', KEYS[1])) do
  if string.sub(field, 1, 2) ~= 'p:' or redis.call('HEXISTS', KEYS[1], 'o:' .. string.sub(field, 3)) == 1 then
    reply[#reply + 1] = field
    reply[#reply + 1] = redis.call('HGET', KEYS[1], field)
  end
end
return reply
