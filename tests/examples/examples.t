The demo merges, converts and shows the fleet.

  $ "$SOURCE_DIR/examples/demo.sh" 'out dir' >log
  $ grep -q '\$ profkit merge ' log
  $ sed -n '/\$ profkit show /,$p' log | grep -o next_word | uniq
  next_word
  $ llvm-profdata merge --sample --text "$SOURCE_DIR/examples/fleet" >expected
  $ diff expected 'out dir/fleet.txt'
  $ llvm-profdata merge --sample --text 'out dir/fleet.afdo' | diff expected -
  $ profkit convert 'out dir/fleet.yaml' --to text | diff expected -

The library example merges as the program does.

  $ example_merge "$SOURCE_DIR/examples/fleet" absent out.txt 2>/dev/null | grep ' samples in '
  * samples in * (glob)
  $ profkit merge "$SOURCE_DIR/examples/fleet" --text >expected
  $ diff expected out.txt

The other builds two profiles and merges them in memory.

  $ example_in_memory built.txt
  parse was entered 150 times
  $ cat built.txt
  main:5050:2
   2: 150 parse:150
   3: step:4900
    1: 4900
  parse:150:150
   1: 150
