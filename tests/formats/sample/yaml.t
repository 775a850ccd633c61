Other tools may rewrite a file of profkit's YAML. yq loads with PyYAML and goes through jq, whose
numbers are doubles.
Needs: yq.

  $ cat >in.yaml <<'END'
  > format: profkit-profile
  > format-version: 1
  > has-end: true
  > flags: [contexts, probes, fs-discriminators, partial, preinlined, unique-names,
  >   md5, compressed, split]
  > functions:
  > - guid: 123
  >   total: "18446744073709551615"
  >   head: 9007199254740991
  > - name: "123"
  >   total: 1
  >   head: 0
  >   checksum: 1
  > - name: "123"
  >   total: 2
  >   head: 0
  >   checksum: "9007199254740993"
  >   attributes: [was-inlined, should-inline, always-inline, noinline, 32, 2147483648]
  > - name: leaf
  >   total: 3
  >   head: 0
  >   callers:
  >   - {line: 65535, disc: 4294967295, name: "a @ b"}
  >   - {line: 0, guid: "18446744073709551615"}
  >   lines:
  >   - line: 1
  >     count: 0
  >     calls:
  >     - {count: 1, name: ""}
  >     - {count: 2, name: "\u0000\u000a😀"}
  >     - {count: 3, name: {hex: "ff00"}}
  >   vtables:
  >   - {line: 1, disc: 2, count: 4, name: "null"}
  >   inlinees:
  >   - name: twin
  >     line: 2
  >     total: 5
  >   - name: twin
  >     line: 2
  >     total: 6
  >     attributes: [counted-in-base]
  > symbols:
  > - "0x10"
  > - cold
  > end: true
  > END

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
