-- Puts a value at the head of a short list, and renews the list's time to live.
local list = KEYS[1]
local value, kept, millis = unpack(ARGV)

redis.call('LPUSH', list, value)
redis.call('LTRIM', list, 0, kept - 1)
return redis.call('PEXPIRE', list, millis)
