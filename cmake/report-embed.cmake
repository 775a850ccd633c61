# Make OUTPUT, the C file that view/report/page.h declares, from the folder PAGE.
cmake_minimum_required(VERSION 3.25)

# How a Content-Security-Policy names the one script or style that it allows.
function(policy_hash text result)
  set(digits ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/)
  string(SHA384 hex "${text}")
  string(REGEX MATCHALL ... triples ${hex})
  foreach(triple ${triples})
    foreach(shift 6 0)
      math(EXPR index "0x${triple} >> ${shift} & 63")
      string(SUBSTRING ${digits} ${index} 1 digit)
      string(APPEND base64 ${digit})
    endforeach()
  endforeach()
  set(${result} sha384-${base64} PARENT_SCOPE)
endfunction()

file(READ ${PAGE}/style.css style)
set(script "\"use strict\";\n")
file(GLOB parts ${PAGE}/*.js)
foreach(part ${parts})
  file(READ ${part} text)
  string(APPEND script "${text}")
endforeach()
foreach(name script style)
  policy_hash("${${name}}" ${name}_hash)
endforeach()

file(READ ${PAGE}/page.html template)
string(CONFIGURE "${template}" page @ONLY)
string(HEX "${page}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f].)" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "#include \"view/report/page.h\"\n\n"
                     "const unsigned char pfk_report_template[] = {\n${bytes}};\n"
                     "const size_t pfk_report_template_size = sizeof pfk_report_template;\n")
