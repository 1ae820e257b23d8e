-- The write follows these.
local token, expected, channel, hint = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

if not (holds(token) and ends_at(expected)) then
  return 0
end
for _, id in ipairs(write(expected, 5)) do
  if redis.call('LREM', inbox, 1, id) == 1 then
    redis.call('HSET', letters, id, '')
  end
end
redis.call('DEL', buffer)
redis.call('PUBLISH', channel, hint)
return 1
