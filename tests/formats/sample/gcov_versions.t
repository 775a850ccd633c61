Each compiler reads one version of gcov, so an output keeps the version of its inputs.

  $ version() { od -An -j4 -N4 -tx4 "$1" | xargs; }
  $ printf 'work:100:10\n 1: 100\n' >host.txt
  $ for v in 1 2 3; do profkit convert host.txt --gcov-version $v -o $v.gcov; done
  $ { printf 'adcg\1\0\0\0'; tail -c +9 1.gcov; } >gcc11.gcov
  $ for input in host.txt 1.gcov gcc11.gcov 2.gcov 3.gcov; do
  >   profkit convert $input -o converted.gcov
  >   profkit merge $input host.txt -o merged.gcov
  >   profkit merge $input host.txt --keep-versions -o part
  >   profkit merge part -o joined.gcov
  >   echo $input $(version converted.gcov) $(version merged.gcov) $(version joined.gcov)
  > done
  host.txt 00000002 00000002 00000002
  1.gcov 3430372a 3430372a 3430372a
  gcc11.gcov 00000001 00000001 00000001
  2.gcov 00000002 00000002 00000002
  3.gcov 00000003 00000003 00000003

No other format stores the version.

  $ for format in text yaml extbinary; do
  >   cmp <(profkit convert 3.gcov --to $format) <(profkit convert host.txt --to $format)
  > done

Inputs that disagree need a choice.

  $ profkit merge 2.gcov 3.gcov -o out.gcov
  profkit: *the inputs are of different versions of gcov, and each compiler reads only one; choose one with --gcov-version (glob)
  [1]
  $ profkit merge 2.gcov 3.gcov -o out.gcov --gcov-version 3 && version out.gcov
  00000003
  $ profkit merge 2.gcov 3.gcov --to text
  work:200:20
   1: 200

Version 3 has each function's source file and the time at which it first ran. `gcov3` writes functions
with one line, each given as FILE NAME COUNT TIME.

  $ gcov3() {
  >   perl -e 'push @f, [splice @ARGV, 0, 4] while @ARGV;
  >     sub text { pack "V/Z*", shift }
  >     print "adcg", pack("V3 Q<6 V3", 3, 0, 0xa8000000, (0) x 6, 0xaa000000, 0, scalar @f),
  >       map(text($_->[0]), @f), pack("V", @f + 1), text(""), pack("V", 0xffffffff),
  >       map(text($f[$_][1]) . pack("V", $_), 0 .. $#f), pack("V3", 0xac000000, 0, scalar @f),
  >       map(pack("Q<2 V5 Q<", 1, $f[$_][3], $_ + 1, 1, 0, 1 << 16, 0, $f[$_][2]), 0 .. $#f)' "$@"
  > }
  $ gcov3 a.c init 1000 5 b.c stop 7 9 >first.gcov
  $ gcov3 b.c stop 3 8 >second.gcov
  $ profkit merge first.gcov second.gcov -o out.gcov
  $ strings -n 3 out.gcov | xargs
  adcg a.c b.c init stop

Both survive a merge, the time as the earliest. Here they are the heads and times of the two functions.

  $ tail -c $((2 * 44 + 12 + 8 + 128 * 12)) out.gcov | head -c 88 | od -An -w44 -tu4 | awk '{ print $1, $3 }'
  1 5
  2 8
  $ profkit merge second.gcov first.gcov --to gcov | cmp - out.gcov
  $ profkit convert out.gcov -o out.afdo
  profkit: warning: left out the functions' source files and the times at which they first ran, which only GCC 16 uses and only gcov version 3 holds

Static functions of one name are not added up unasked, whether in one input or in two.

  $ gcov3 a.c init 1000 0 b.c init 7 0 >statics.gcov
  $ profkit convert statics.gcov -o out.gcov
  profkit: *functions in different source files share 1 name, such as 'init', and the output would lose the difference by adding them up; pass --allow-loss* (glob)
  [1]
  $ gcov3 b.c init 7 0 >other.gcov
  $ profkit merge first.gcov other.gcov --to text
  profkit: *share 1 name, such as 'init'* (glob)
  [1]
  $ profkit convert statics.gcov --to text --allow-loss
  profkit: warning: added up the functions in different source files that share 1 name, such as 'init'
  init:1007:2
   1: 1007
