Damage is shown as text, so that git's diff goes on. Two damaged files differ in their text.

  $ printf 'f:1:1\n x\n 1: 1\n' > a; printf 'f:1:1\n x\n 1: 2\n' > b
  $ profkit textconv a > a.text; profkit textconv b > b.text
  profkit: warning: a:2: * (glob)
  profkit: warning: b:2: * (glob)
  $ cat a.text
  # not a readable profile: * (glob)
  # digest of its bytes: [0-9a-f]{16} (re)
  $ cmp -s a.text b.text
  [1]

Any other failure is one.

  $ profkit textconv missing
  profkit: missing: * (glob)
  [1]
  $ printf 'f:1:1\n 1: 1\n' | profkit textconv - > /dev/full
  profkit: * (glob)
  [1]
