-- Calls, sorting, patterns, objects and coroutines. The argument is the number of rounds.
local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end
local Point = {}
Point.__index = Point
function Point.new(x, y) return setmetatable({x = x, y = y}, Point) end
function Point:add(other) return Point.new(self.x + other.x, self.y * 0.5 + math.sqrt(other.y)) end

local sum = 0
for round = 1, tonumber(arg[1]) do
  sum = sum + fibonacci(16)
  local numbers, words, seen, seed = {}, {}, {}, round
  for i = 1, 600 do
    seed = (seed * 1103515245 + 12345) % 2147483648
    numbers[i] = seed % 10007
  end
  table.sort(numbers, function(a, b) return a < b end)
  for i = 1, 300 do words[#words + 1] = string.format("w%d_%s", numbers[i], tostring(i)) end
  local text = table.concat(words, " ")
  for word in text:gmatch("%a(%d+)") do seen[word] = (seen[word] or 0) + 1 end
  for _, count in pairs(seen) do sum = sum + count end
  sum = sum + #text:gsub("_", "--"):upper()
  local point = Point.new(0, 0)
  for i = 1, 500 do point = point:add(Point.new(i, i)) end
  local counter = coroutine.wrap(function() for i = 1, 100 do coroutine.yield(i) end end)
  for _ = 1, 100 do sum = sum + counter() end
  sum = sum + point.x + load("local a = 0 for i = 1, 500 do a = a + i % 7 end return a")()
end
print(sum)
