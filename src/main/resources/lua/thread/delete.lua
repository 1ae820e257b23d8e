-- With a time, it spares a thread that has work due or was posted to since.
-- It spares one that has a family, until the caller has taken it out of that.
local channel, hint, left_family, unless_after = unpack(ARGV)

local owner, posted, epoch = field('owner'), field('posted'), field('epoch')
if not owner then
  return {'NO_THREAD'}
end
if unless_after and (field('due') or tonumber(posted) > tonumber(unless_after)) then
  return {'SPARED', owner, posted}
end
if field('family') and left_family ~= 'true' then
  return {'RELATED'}
end
redis.call('UNLINK', unpack(KEYS))
redis.call('PUBLISH', channel, hint)
return {'DELETED', owner, posted, epoch}
