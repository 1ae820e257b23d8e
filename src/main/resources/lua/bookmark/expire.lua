-- Sets when a thread expires, by Redis's clock.
local expiries = KEYS[1]
local id, micros = unpack(ARGV)

local time = redis.call('TIME')
return redis.call('ZADD', expiries, string.format('%.0f', time[1] * 1000000 + time[2] + micros), id)
