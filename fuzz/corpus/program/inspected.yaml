format: profkit-program
format-version: 1
has-end: true
functions:
- name: _ZL12only_inlinedi.__uniq.314032964824320070106878686048339836947
  checksum: 563020634193133
  probes:
  - {at: 1, entry: true, next: [2, 4]}
  - {at: 2, next: [3]}
  - {at: 3, next: [6], calls: [first]}
  - {at: 4, next: [5]}
  - {at: 5, next: [6], calls: [second]}
  - {at: 6, exit: true}
  lines: []
- name: diamond
  checksum: 281547602941152
  probes:
  - {at: 1, entry: true, next: [2, 4], fingerprint: 76b7b1390f5a7abf/24010000001000/0}
  - {at: 2, next: [3], fingerprint: c6f5caa565172e47/2000000000001/0}
  - {at: 3, next: [5], fingerprint: c543e38467394bda/2000000000000/0, calls: [first]}
  - {at: 4, next: [5], fingerprint: 6e57e4c814f6612a/8000000/0}
  - {at: 5, exit: true, fingerprint: 3ff74af0033441af/800000000100000/0}
  instances:
  - {depth: 0, size: 47, addresses: [0x4c0, 0x4ef]}
end: true
