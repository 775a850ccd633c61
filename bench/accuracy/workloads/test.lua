-- Binary trees, a serialiser, a sieve and counting words.
local function tree(depth)
  if depth == 0 then return {} end
  return {left = tree(depth - 1), right = tree(depth - 1), weight = depth * 3}
end
local function size(node) return node.left and 1 + size(node.left) + size(node.right) or 1 end
local function serialise(node, out)
  out[#out + 1] = "(" .. (node.weight or "leaf")
  if node.left then serialise(node.left, out) serialise(node.right, out) end
  out[#out + 1] = ") "
  return out
end

local sum = 0
for round = 1, 10 do
  sum = sum + size(tree(10))
  local counts, order, composite = {}, {}, {}
  for token in table.concat(serialise(tree(8), {})):gmatch("%w+") do
    if not counts[token] then order[#order + 1] = token end
    counts[token] = (counts[token] or 0) + 1
  end
  table.sort(order, function(a, b) return counts[a] > counts[b] end)
  for n = 2, 2000 + round do
    if not composite[n] then
      sum = sum + #string.format("%d:%s", n, order[n % #order + 1]):lower()
      for multiple = n * 2, 2000 + round, n do composite[multiple] = true end
    end
  end
end
print(sum)
