# embed_files(OUTPUT path...) makes a C file that defines embedded_files (see src/base/embedded.h).
# Paths are relative to the project. The same file is the script that does the work.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  set(EMBED_SCRIPT ${CMAKE_CURRENT_LIST_FILE})
  function(embed_files output)
    set(paths ${ARGN})
    list(SORT paths)
    list(JOIN paths "," joined)
    list(TRANSFORM paths PREPEND ${PROJECT_SOURCE_DIR}/)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DPATHS=${joined} -DOUTPUT=${output}
              -P ${EMBED_SCRIPT}
      DEPENDS ${paths} ${EMBED_SCRIPT}
      VERBATIM)
  endfunction()
  return()
endif()

string(REPLACE "," ";" paths "${PATHS}")
set(count 0)
foreach(path IN LISTS paths)
  file(READ "${ROOT}/${path}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND arrays "static const unsigned char file${count}[] = {${bytes}0};\n")
  string(APPEND entries "    {\"${path}\", (const char *)file${count}, sizeof file${count} - 1},\n")
  math(EXPR count "${count} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include <stddef.h>
struct embedded_file { const char *path; const char *data; size_t size; };
${arrays}
const struct embedded_file embedded_files[] = {\n${entries}};
const size_t embedded_file_count = ${count};
")
