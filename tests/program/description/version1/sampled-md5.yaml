format: profkit-program
format-version: 1
has-end: true
sampled: true
functions:
- guid: "1594905864487013212"
  lines:
  - {at: 2}
  - {at: 3, kind: indirect-call, called-guids: ["2157681727264946307", "7585310891973554504"]}
  - {at: 4}
  - {at: 6}
  instances:
  - {depth: 0}
- guid: "2157681727264946307"
  lines:
  - {at: 1}
  instances:
  - {depth: 0}
- guid: "2568240483574858018"
  lines:
  - {at: 1}
- guid: "3088245858991722218"
  lines:
  - {at: 1}
  - {at: 3}
  - {at: 4}
  - {at: 6}
  instances:
  - {depth: 0}
- guid: "4120678435835721270"
  lines:
  - {at: 1}
  - {at: 2}
  - {at: 3}
  - {at: 4}
- guid: "7585310891973554504"
  lines:
  - {at: 1}
  instances:
  - {depth: 0}
- guid: "8681338431902523334"
  lines:
  - {at: 1}
  - {at: 2}
  - {at: "2.1", called-guids: ["2568240483574858018"]}
  - {at: 4}
  - {at: "4.1", called-guids: ["2568240483574858018"]}
  - {at: 5, called-guids: ["16874936624193619787"]}
  - {at: 7}
  instances:
  - {depth: 0}
  - {depth: 1, at-line: "2.1", guid: "2568240483574858018"}
  - {depth: 1, at-line: "4.1", guid: "2568240483574858018"}
  - {depth: 1, at-line: 5, guid: "16874936624193619787"}
- guid: "9116209525728240823"
  lines:
  - {at: 1}
  - {at: 2, called-guids: ["1594905864487013212"]}
  - {at: 3}
  - {at: 4}
  instances:
  - {depth: 0}
- guid: "9598139300419179107"
  lines:
  - {at: 1}
  - {at: "1.1"}
- guid: "11628576152685730032"
  lines:
  - {at: 1, called-guids: ["4120678435835721270"]}
  - {at: 2}
  - {at: 3, called-guids: ["9598139300419179107"]}
  - {at: 4}
  - {at: 7}
  - {at: 8, called-guids: ["3088245858991722218"]}
  - {at: 9}
  instances:
  - {depth: 0}
  - {depth: 1, at-line: 1, guid: "4120678435835721270"}
  - {depth: 1, at-line: 3, guid: "9598139300419179107"}
- guid: "14424413371764735495"
  lines:
  - {at: 1}
  - {at: 2}
  - {at: 3}
  - {at: 6, called-guids: ["8681338431902523334"]}
  - {at: 7, called-guids: ["11628576152685730032"]}
  - {at: 8}
  instances:
  - {depth: 0}
- guid: "15822663052811949562"
  lines:
  - {at: 2}
  - {at: 3}
  - {at: 4, called-guids: ["14424413371764735495"]}
  - {at: 6, called-guids: ["9116209525728240823"]}
  - {at: 7}
  instances:
  - {depth: 0}
- guid: "16874936624193619787"
  lines:
  - {at: 1}
  - {at: "1.1"}
end: true
