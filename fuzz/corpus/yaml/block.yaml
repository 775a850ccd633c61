format: profkit-profile
format-version: 1
has-end: true
functions:
- name: main
  total: 200
  head: 1
  lines:
  - {line: 1, count: 10}
  - line: 2
    disc: 10
    count: 40
    calls:
    - {count: 10, name: "a::b\u0001"}
    - {count: 30, name: {hex: "ff"}}
  vtables:
  - {line: 2, count: 4, name: _ZTV1a}
  inlinees:
  - {name: f, line: 3, total: 150, attributes: [noinline, 64]}
  - {name: g, depth: 2, line: 1, total: 0x10, lines: [{line: 0, count: 16}]}
symbols: [cold]
end: true
