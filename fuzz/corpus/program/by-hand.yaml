format: profkit-program
format-version: 1
fs-discriminators: true
sampled: true
functions:
- name: f
  attributes: [noinline]
  probes:
  - {at: 1, next: [2, 3]}
  - {at: 2, calls: [g]}
  - {at: 3, kind: indirect-call, called-guids: [7]}
  instances:
  - {}
  - {guid: 7, at-probe: 3, at-line: 2.1}
  - {name: g, depth: 2, size: 4, addresses: [0x10, 0x14]}
- guid: 7
