-- Runs ahead of every script in this folder. All of a thread's keys share one hash tag.
local thread = KEYS[1]  -- hash: info, owner, posted, epoch, due, snapshot, read, family, base
local lease = KEYS[2]   -- string: the holder's token, which Redis expires
local log = KEYS[3]     -- stream: the entry at position n has the id n-0
local inbox = KEYS[4]   -- list: the ids of the letters that wait
local letters = KEYS[5] -- hash: every id ever posted, with its body until it is consumed
local results = KEYS[6] -- hash: whole tool results, by handle
local buffer = KEYS[7]  -- string: the reply in flight at the end of the log

local BUFFER_SECONDS = 600

local function field(name)
  return redis.call('HGET', thread, name)
end

-- Microseconds by Redis's clock, as text, because Lua would print the number rounded.
local function now()
  local time = redis.call('TIME')
  return time[1] .. string.format('%06d', tonumber(time[2]))
end

local function holds(token)
  return redis.call('GET', lease) == token
end

-- A branch's stream begins after its base, the position at which it was forked.
local function ends_at(position)
  return (field('base') or 0) + redis.call('XLEN', log) == tonumber(position)
end

-- Work may become due only once the caller has put the thread's current epoch in the due index.
local function indexed(epoch)
  return field('due') or field('epoch') == epoch
end

-- Marks the thread as having no work due. Its entry in the due index is then void for good.
local function end_epoch()
  redis.call('HDEL', thread, 'due')
  redis.call('HINCRBY', thread, 'epoch', 1)
end

-- Stores a write. From ARGV[at] come four lists, each led by its length: entries, results
-- (handle, text, ...), consumed ids, and a snapshot or none. Gives the consumed ids.
local function write(expected, at)
  local function next_list()
    local list = {}
    for i = 1, tonumber(ARGV[at]) do
      list[i] = ARGV[at + i]
    end
    at = at + #list + 1
    return list
  end

  for i, entry in ipairs(next_list()) do
    redis.call('XADD', log, string.format('%d-0', expected + i), 'e', entry)
  end
  local kept = next_list()
  for i = 1, #kept, 2 do
    redis.call('HSET', results, kept[i], kept[i + 1])
  end
  local consumed = next_list()
  for _, snapshot in ipairs(next_list()) do
    redis.call('HSET', thread, 'snapshot', snapshot)
  end
  return consumed
end
