# Writes a Ninja manifest in the manner of CMake (-v style=cmake), which binds variables on each
# edge, or of GN, which sets them once for each target.
BEGIN {
    print "rule cxx\n  command = c++ $defines $includes $flags -MD -MF $out.d -o $out -c $in"
    print "  depfile = $out.d\n  description = Building $out"
    print "rule link\n  command = c++ @$out.rsp -o $out $libs\n  restat = 1"
    print "  rspfile = $out.rsp\n  rspfile_content = $in_newline"
    for (target = 0; target < (style == "cmake" ? 90 : 60); target++) {
        objects = ""
        settings = "defines = -DNDEBUG -DPART=" target "\n%sincludes = -I../include -Igen/part" target
        if (style != "cmake")
            printf settings "\nflags = -O2 $\n    -Wall\n", ""
        print "build headers" target ": phony ../include/part" target ".h"
        for (file = 0; file < 4 + target * 7 % (style == "cmake" ? 23 : 41); file++) {
            if (style == "cmake") {
                object = "lib/part" target "/CMakeFiles/part.dir/source" file ".cpp.o"
                print "# Object " file "\nbuild " object ": cxx /src/lib/part" target "/source" file \
                    ".cpp || headers" target
                printf "  " settings "\n  flags = -O2 -g -std=c++17\n", "  "
            } else {
                object = "obj/module" target "/./unit_" file ".o"
                print "build " object ": cxx ../../module" target "/unit_" file ".cc | headers" target
                print "  source_name_part = unit_" file
            }
            objects = objects " " object
        }
        print "build bin/tool" target ": link" objects "\n  libs = -lm -lpthread"
    }
}
