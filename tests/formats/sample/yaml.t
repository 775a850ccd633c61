Other tools may rewrite a file of profkit's YAML. yq loads with PyYAML and goes through jq, whose
numbers are doubles.

  $ printf %b \
  >   'format: profkit-profile\n' \
  >   'format-version: 1\n' \
  >   'has-end: true\n' \
  >   'flags: [contexts, probes, fs-discriminators, partial, preinlined, unique-names, md5, compressed, split]\n' \
  >   'functions:\n' \
  >   '- guid: 123\n' \
  >   '  total: "18446744073709551615"\n' \
  >   '  head: 9007199254740991\n' \
  >   '- name: "123"\n' \
  >   '  total: 1\n' \
  >   '  head: 0\n' \
  >   '  checksum: 1\n' \
  >   '- name: "123"\n' \
  >   '  total: 2\n' \
  >   '  head: 0\n' \
  >   '  checksum: "9007199254740993"\n' \
  >   '  attributes: [was-inlined, should-inline, always-inline, noinline, 32, 2147483648]\n' \
  >   '- name: leaf\n' \
  >   '  total: 3\n' \
  >   '  head: 0\n' \
  >   '  callers:\n' \
  >   '  - {line: 65535, disc: 4294967295, name: "a @ b"}\n' \
  >   '  - {line: 0, guid: "18446744073709551615"}\n' \
  >   '  lines:\n' \
  >   '  - line: 1\n' \
  >   '    count: 0\n' \
  >   '    calls:\n' \
  >   '    - {count: 1, name: ""}\n' \
  >   '    - {count: 2, name: "\\u0000\\u000a\xf0\x9f\x98\x80"}\n' \
  >   '    - {count: 3, name: {hex: "ff00"}}\n' \
  >   '  vtables:\n' \
  >   '  - {line: 1, disc: 2, count: 4, name: "null"}\n' \
  >   '  inlinees:\n' \
  >   '  - name: twin\n' \
  >   '    line: 2\n' \
  >   '    total: 5\n' \
  >   '  - name: twin\n' \
  >   '    line: 2\n' \
  >   '    total: 6\n' \
  >   '    attributes: [counted-in-base]\n' \
  >   'symbols:\n' \
  >   '- "0x10"\n' \
  >   '- cold\n' \
  >   'end: true\n' >in.yaml

Only a partial merge holds all of that, so it is what is compared.

  $ profkit merge - --keep-versions <in.yaml >expected
  $ reads_the_same() { profkit merge - --keep-versions | cmp expected -; }
  $ yq -y -S . in.yaml | reads_the_same
  $ yq -c -S . in.yaml | reads_the_same
  $ yq --tab . in.yaml | reads_the_same
  $ { printf '\xef\xbb\xbf# edited\r\n---\r\n'; sed 's/$/  # note\r/' in.yaml; } | reads_the_same
  $ iconv -f UTF-8 -t UTF-16 in.yaml | reads_the_same

Sorted keys are recognised in a long file.

  $ random-profile --seed 1 --functions 60 --probes --attributes --vtables --function-attributes >in.txt
  $ profkit convert in.txt -o in.yml
  $ (($(wc -c <in.yml) > 20000))
  $ yq -y -S . in.yml | profkit convert - -o out.yaml
  $ cmp in.yml out.yaml
