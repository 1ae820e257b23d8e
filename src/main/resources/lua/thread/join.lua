local family = ARGV[1]

if field('owner') then
  redis.call('HSETNX', thread, 'family', family)
end
return field('family') or ''
