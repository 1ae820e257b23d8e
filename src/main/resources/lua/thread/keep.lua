-- ARGV: handle, text, handle, text, ...
if not field('owner') then
  return 0
end
redis.call('HSET', results, unpack(ARGV))
return 1
