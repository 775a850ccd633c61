JSON holds all of a profile.
Needs: LLVM 22.

  $ cat >p <<END
  > [main:3.1 @ f]:10:1
  >  1: 10 g:4
  >  1: vtables A:3
  >  7: vtables B:2 C:1
  >  !CFGChecksum: 18446744073709551615
  >  !Attributes: 1
  > END
  $ cat >symbols <<END
  > b
  > a
  > END
  $ llvm-profdata merge --sample p -o e --prof-sym-list=symbols --gen-partial-profile \
  >   --extbinary-write-vtable-type-prof
  $ profkit convert e -o e.json
  $ jq . e.json
  {
    "version": 1,
    "flags": [
      "contexts",
      "probes",
      "partial"
    ],
    "functions": [
      {
        "name": "f",
        "total": 10,
        "head": 1,
        "context": [
          {
            "function": "main",
            "line": 3,
            "discriminator": 1
          },
          {
            "function": "f"
          }
        ],
        "checksum": "18446744073709551615",
        "attributes": 1,
        "body": [
          {
            "line": 1,
            "samples": 10,
            "calls": [
              {
                "function": "g",
                "samples": 4
              }
            ]
          }
        ],
        "vtables": [
          {
            "line": 1,
            "types": [
              {
                "vtable": "A",
                "samples": 3
              }
            ]
          },
          {
            "line": 7,
            "types": [
              {
                "vtable": "B",
                "samples": 2
              },
              {
                "vtable": "C",
                "samples": 1
              }
            ]
          }
        ]
      }
    ],
    "symbols": [
      "a",
      "b"
    ]
  }
  $ profkit convert p --to json >expected
  $ profkit show p --json | diff expected -

What LLVM's JSON lacks is added to it.

  $ cat >p <<END
  > [main:3.1 @ f]:10:1
  >  1: 10 g:4
  >  1: vtables A:3
  >  7: vtables B:2 C:1
  >  !CFGChecksum: 18446744073709551615
  >  !Attributes: 1
  > [main]:1:1
  >  !CFGChecksum: 2
  > END
  $ profkit show --sample --json p --function f | jq .
  [
    {
      "name": "f",
      "total": 10,
      "head": 1,
      "context": [
        {
          "function": "main",
          "line": 3,
          "discriminator": 1
        },
        {
          "function": "f"
        }
      ],
      "checksum": "18446744073709551615",
      "attributes": 1,
      "body": [
        {
          "line": 1,
          "samples": 10,
          "calls": [
            {
              "function": "g",
              "samples": 4
            }
          ]
        }
      ],
      "vtables": [
        {
          "line": 1,
          "types": [
            {
              "vtable": "A",
              "samples": 3
            }
          ]
        },
        {
          "line": 7,
          "types": [
            {
              "vtable": "B",
              "samples": 2
            },
            {
              "vtable": "C",
              "samples": 1
            }
          ]
        }
      ]
    }
  ]
  $ cat >p <<END
  > f:3:1
  >  1: g:3
  >   1: 3
  >   !CFGChecksum: 5
  >   !Attributes: 2
  >  !CFGChecksum: 4
  > END
  $ profkit show --sample --json p | jq '.[0].callsites[0].samples[0]'
  {
    "name": "g",
    "total": 3,
    "checksum": "5",
    "attributes": 2,
    "body": [
      {
        "line": 1,
        "samples": 3
      }
    ]
  }

Names stay text or are refused.

  $ printf 'a"b\\c\x01:1:1\n' >p
  $ profkit convert p --to json | jq -r '.functions[0].name'
  a"b\\c\x01 (esc)
  $ printf 'a\xff:1:1\n' >p
  $ profkit convert p --to json
  profkit: *is not UTF-8* (glob)
  [1]
  $ profkit show --sample --json p | jq -r '.[0].name'
  a\xef\xbf\xbd (esc)

Random profiles are valid JSON, with LLVM's members.

  $ without_ours='walk(if type == "object" then del(.context, .checksum, .attributes, .vtables)
  >   else . end)'
  $ compare() {
  >   random-profile --functions 40 --probes --attributes --vtables --function-attributes "$@" >p &&
  >     llvm-profdata show --sample --json p | jq . >expected &&
  >     profkit convert p --to json | jq ".functions | $without_ours" | diff expected -
  > }
  $ compare --seed 0 --contexts
  $ compare --seed 1
  $ compare --seed 2 --contexts
  $ compare --seed 3
