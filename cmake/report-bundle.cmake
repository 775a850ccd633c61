# Make OUTPUT, one script that starts with the licences of all it holds, from the package files and
# entry.js beside it. Needs NPM and ESBUILD.
cmake_minimum_required(VERSION 3.25)
cmake_path(GET OUTPUT PARENT_PATH folder)

execute_process(
  COMMAND ${NPM} ci --ignore-scripts --prefer-offline --no-audit --no-fund --no-update-notifier
          --loglevel=error
  WORKING_DIRECTORY ${folder} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
execute_process(
  COMMAND ${ESBUILD} entry.js --bundle --minify --global-name=d3 --loader:.css=empty
          --log-level=error
  WORKING_DIRECTORY ${folder} OUTPUT_VARIABLE code COMMAND_ERROR_IS_FATAL ANY)

file(GLOB packages RELATIVE ${folder}/node_modules ${folder}/node_modules/[a-z]*)
foreach(package ${packages})
  file(READ ${folder}/node_modules/${package}/package.json description)
  string(JSON version GET "${description}" version)
  file(READ ${folder}/node_modules/${package}/LICENSE licence)
  string(APPEND notices "\n==== ${package} ${version}\n\n${licence}")
endforeach()
file(WRITE ${OUTPUT} "/*! This script holds code from these packages.\n${notices}*/\n${code}")
