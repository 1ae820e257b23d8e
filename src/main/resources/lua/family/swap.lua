-- Replaces a family's record if it is as expected. The empty text stands for none.
local family = KEYS[1]
local expected, replacement = unpack(ARGV)

if (redis.call('GET', family) or '') ~= expected then
  return 0
end
if replacement == '' then
  redis.call('DEL', family)
else
  redis.call('SET', family, replacement)
end
return 1
