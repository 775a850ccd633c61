Every options struct keeps its size from one release to the next. To add a member, put it just before
PFK_ROOM_TO_GROW and take its space from that, rounded up to whole words.

  $ cat "$SOURCE_DIR"/include/profkit/*.h >all.h
  $ grep -A1 '^    PFK_ROOM_TO_GROW' all.h | sed -n 's/^} \(.*\);/\1/p' | LC_ALL=C sort >growing
  $ sed -n 's/^} \(pfk_.*_options\);/\1/p' all.h | grep -vxFf growing
  [1]
  $ {
  >   printf '#include <profkit/profkit.h>\n#include <stdio.h>\nint main(void) {\n'
  >   sed 's/.*/printf("& %zu\\n", sizeof(&));/' growing
  >   echo '}'
  > } >sizes.c
  $ clang -Wall -Wextra -Werror -I "$SOURCE_DIR/include" sizes.c -o sizes && ./sizes
  pfk_annotate_options 152
  pfk_bolt_options 112
  pfk_cold_contexts 96
  pfk_comparison_report 56
  pfk_diff_options 88
  pfk_generate_options 344
  pfk_infer_options 96
  pfk_instr_overlap_options 56
  pfk_instr_read_options 96
  pfk_instr_show_options 232
  pfk_instr_write_options 40
  pfk_merge_options 360
  pfk_order_options 88
  pfk_overlap_options 176
  pfk_preinline_options 200
  pfk_program_options 112
  pfk_read_options 224
  pfk_remap_options 88
  pfk_report_options 336
  pfk_report_style 24
  pfk_show_options 192
  pfk_supplement_options 72
  pfk_thresholds 72
  pfk_transform_options 120
  pfk_validate_options 400
  pfk_version_policy 32
  pfk_write_options 160
