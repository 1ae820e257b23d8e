-- Makes a branch. Its first write follows these.
local info, owner, epoch, family, base = ARGV[1], ARGV[2], ARGV[3], ARGV[4], ARGV[5]

if field('owner') then
  return {'TAKEN'}
end
redis.call('HSET', thread, 'info', info, 'owner', owner, 'posted', now(), 'epoch', epoch,
  'family', family, 'base', base)
for _, id in ipairs(write(base, 6)) do
  redis.call('HSET', letters, id, '')
end
return {'MADE', owner, field('posted')}
