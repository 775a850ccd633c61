format: profkit-program
format-version: 1
has-end: true
functions:
- name: _ZL2sqi.__uniq.189702194130118823156495581805298510048
  checksum: 4294967295
  source-file: a.c
  source-line: 3
  probes:
  - {at: 1, entry: true, exit: true, source-line: 3, column: 30, fingerprint: 1e549accedc4afb5/80/40000000}
  lines:
  - {at: 0, entry: true, exit: true, source-line: 3, column: 30, fingerprint: 1e549accedc4afb5/80/40000000}
- name: _ZL3loci.__uniq.189702194130118823156495581805298510048
  checksum: 562985782915260
  source-file: a.c
  source-line: 4
  probes:
  - {at: 1, entry: true, next: [2, 4], source-line: 4, column: 55, fingerprint: 63cf638f480d29cd/8000000002000000/80000000000000}
  - {at: 2, next: [3], source-line: 4, column: 59, fingerprint: 0/0/800000000000000}
  - {at: 3, exit: true, source-line: 4, column: 66, fingerprint: 0/0/4, calls: [_ZL2sqi.__uniq.189702194130118823156495581805298510048]}
  - {at: 4, next: [5], source-line: 4, column: 73, fingerprint: c543e38467394bda/2000000000000/200}
  - {at: 5, exit: true, source-line: 4, column: 73, fingerprint: c543e38467394bda/2000000000000/200, calls: [abort]}
  lines:
  - {at: 0, entry: true, exit: true, next: [0], source-line: 4, column: 66, fingerprint: 29134713af4675a7/8002000002000000/880000000000204, calls: [_ZL2sqi.__uniq.189702194130118823156495581805298510048, abort]}
  - {at: 65532}
  instances:
  - {depth: 0, size: 14, addresses: [0x11f0, 0x11f5, 0x11f8, 0x1201]}
  - {depth: 1, at-probe: 3, size: 3, addresses: [0x11f5, 0x11f8], name: _ZL2sqi.__uniq.189702194130118823156495581805298510048}
- name: _start
  instances:
  - {depth: 0, size: 34, addresses: [0x1060, 0x1082]}
- name: f
  checksum: 563242589155474
  source-file: a.c
  source-line: 6
  probes:
  - {at: 1, entry: true, next: [2]}
  - {at: 2, next: [3, 4], source-line: 6, column: 49, fingerprint: 19a5836fa75643e4/3820011010441000/22001000300000}
  - {at: 3, next: [15], fingerprint: ef591f11d1e6685a/800000000000000/0}
  - {at: 4, next: [5, 7, 8], source-line: 6, column: 66, fingerprint: 25de9c7b26318240/120209000/400000000000004}
  - {at: 5, next: [6], source-line: 6, column: 87, fingerprint: c543e38467394bda/2000000000000/a00000}
  - {at: 6, kind: indirect-call, next: [10], source-line: 6, column: 87, fingerprint: c543e38467394bda/2000000000000/800000}
  - {at: 7, next: [10], source-line: 6, column: 106, fingerprint: c543e38467394bda/2000000000000/40000000000}
  - {at: 8, next: [9], source-line: 6, column: 137, fingerprint: 8ba06fe3b4a12542/2000000000000/200}
  - {at: 9, next: [10], source-line: 6, column: 137, fingerprint: c543e38467394bda/2000000000000/200, calls: [_ZL3loci.__uniq.189702194130118823156495581805298510048]}
  - {at: 10, next: [13]}
  - {at: 13, next: [14]}
  - {at: 14, next: [2]}
  - {at: 15, exit: true, source-line: 6, column: 163, fingerprint: 0/0/800000000}
  lines:
  - {at: 0, kind: indirect-call, entry: true, exit: true, next: [0], source-line: 6, column: 49, fingerprint: 55ac56d7509b831a/3822011130649000/422041800b00204, calls: [_ZL3loci.__uniq.189702194130118823156495581805298510048, memcpy]}
  - {at: 65530, fingerprint: ef591f11d1e6685a/800000000000000/0}
  instances:
  - {depth: 0, size: 159, addresses: [0x1150, 0x11ef]}
- name: main
  checksum: 281479271677951
  source-file: m.c
  source-line: 1
  probes:
  - {at: 1, entry: true, next: [2], source-line: 1, column: 60, fingerprint: ac16057c77d57a30/80000000000/1100000000000000}
  - {at: 2, exit: true, source-line: 1, column: 56, fingerprint: 0/0/100000000000000, calls: [f]}
  lines:
  - {at: 0, entry: true, exit: true, source-line: 1, column: 60, fingerprint: ac16057c77d57a30/80000000000/1100000000000000, calls: [f]}
  instances:
  - {depth: 0, size: 11, addresses: [0x1210, 0x121b]}
end: true
