The text parser has a shortcut for the usual lines, which a file with carriage returns never takes.
So both endings have to give the same result. These lines have numbers of every length, and names
and indents on both sides of what the shortcut accepts.

  $ awk 'function digits(most, text, count) {
  >          for (count = 1 + int(rand() * most); count; count--) text = text int(rand() * 10)
  >          return text
  >        }
  >        BEGIN {
  >          srand(1)
  >          names = split("f _Z1gv vtables v a:1 $x .y ;z a::b \303\251 x@y", name)
  >          for (f = 0; f < 300; f++) {
  >            print "function" f ":" digits(19) ":1"
  >            for (line = depth = 1; line < 100; line++) {
  >              if (rand() < 0.05) depth = 1 + int(rand() * depth)
  >              printf "%" (depth + (rand() < 0.02)) "s%s", "", rand() < 0.1 ? "6" int(rand() * 5) "535" : digits(4)
  >              printf "%s:%s", rand() < 0.4 ? "." digits(9) : "", rand() < 0.02 ? "  " : " "
  >              kind = rand()
  >              if (kind < 0.45) printf "%s:", name[1 + int(rand() * names)]
  >              printf "%s%s\n", digits(17), (kind > 0.9 ? " callee:" digits(9) : "")
  >              depth += kind < 0.45
  >            }
  >          }
  >        }' >unix.txt
  $ sed 's/$/\r/' unix.txt >windows.txt
  $ profkit convert unix.txt -o unix.afdo && profkit convert windows.txt -o windows.afdo
  $ cmp unix.afdo windows.afdo

The file is large enough to be written in aligned blocks, which also holds after other output.

  $ profkit convert unix.afdo --to text | cat >piped.txt
  $ [ "$(wc -c <piped.txt)" -gt 600000 ]
  $ { echo first; profkit convert unix.afdo --to text; echo last; } >direct.txt
  $ { echo first; cat piped.txt; echo last; } | cmp - direct.txt

What the shortcut leaves alone is refused as anywhere else.

  $ for line in '65536: 1' '1.: 1' '1.4294967296: 1' '1: ' '1:1' '1: f:' '1: f1' '1: 1x' \
  >     '1: 18446744073709551616' '1: f:18446744073709551616'; do
  >   printf 'a_name_of_some_length:1:1\n 1: 1\n %s\n' "$line" | profkit convert - --to text
  > done
  profkit: <stdin>:3: 65536 is too large for a line offset; the limit is 65535
  profkit: <stdin>:3: expected a discriminator, found ': 1'
  profkit: <stdin>:3: 4294967296 is too large for a discriminator; the limit is 4294967295
  profkit: <stdin>:3: expected a count, or 'name:total' of an inlinee at the end of the line
  profkit: <stdin>:3: expected a colon and a space after the location, found ':1'
  profkit: <stdin>:3: expected a count, or 'name:total' of an inlinee, found 'f:'
  profkit: <stdin>:3: expected a count, or 'name:total' of an inlinee, found 'f1'
  profkit: <stdin>:3: expected a count, found '1x'
  profkit: <stdin>:3: 18446744073709551616 is too large for a count; the limit is 18446744073709551615
  profkit: <stdin>:3: 18446744073709551616 is too large for a count; the limit is 18446744073709551615
  [1]
