-- Returns 1 only if the filter KEYS[1] proves an id absent: its header starts with ARGV[1], it was built no earlier
-- than ARGV[2], and one of the bits from ARGV[3] on is clear. Returns -1 if the filter cannot be trusted.
local header = redis.call('GETRANGE', KEYS[1], 0, #ARGV[1] + 15)
if string.sub(header, 1, #ARGV[1]) ~= ARGV[1] or tonumber(string.sub(header, -16)) < tonumber(ARGV[2]) then
  return -1
end
for i = 3, #ARGV do
  if redis.call('GETBIT', KEYS[1], ARGV[i]) == 0 then
    return 1
  end
end
return 0
