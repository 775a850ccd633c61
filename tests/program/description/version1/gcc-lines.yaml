format: profkit-program
format-version: 1
has-end: true
functions:
- name: _start
  lines: []
  instances:
  - {depth: 0, size: 34, addresses: [0x1080, 0x10a2]}
- name: f
  source-file: a.c
  source-line: 6
  lines:
  - {at: 0, kind: indirect-call, entry: true, exit: true, next: [0, "0.1", "0.2"], source-line: 6, column: 27, fingerprint: 96c7527ac873998b/3822011580649000/402100128a00004}
  - {at: "0.1", next: [0], source-line: 6, column: 137, fingerprint: 8ba06fe3b4a12542/2000000000000/280, calls: [loc]}
  - {at: "0.2", next: [0], source-line: 6, column: 106, fingerprint: c543e38467394bda/2000000000000/100040000000000, calls: [memcpy]}
  instances:
  - {depth: 0, size: 147, addresses: [0x1180, 0x1213]}
- name: loc
  source-file: a.c
  source-line: 4
  lines:
  - {at: 0, entry: true, exit: true, next: [0, "0.1"], source-line: 4, column: 66, fingerprint: fb9e51c00a2b78c3/100000040000/20000000020004, calls: [sq]}
  - {at: "0.1", exit: true, source-line: 4, column: 48, fingerprint: c543e38467394bda/2000000000000/1000000000200, calls: [abort]}
  instances:
  - {depth: 0, size: 18, addresses: [0x1060, 0x1066, 0x1170, 0x117b, 0x117e, 0x117f]}
  - {depth: 1, size: 3, addresses: [0x117b, 0x117e], name: sq}
- name: main
  source-file: m.c
  source-line: 1
  lines:
  - {at: 0, entry: true, exit: true, source-line: 1, column: 56, fingerprint: ac16057c77d57a30/80000000000/100000000000000, calls: [f]}
  instances:
  - {depth: 0, size: 11, addresses: [0x1070, 0x107b]}
- name: sq
  source-file: a.c
  source-line: 3
  lines:
  - {at: 0, entry: true, exit: true, source-line: 3, column: 30, fingerprint: 1e549accedc4afb5/80/40000000}
end: true
