file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE data CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/machines/*.xml ${PROJECT_SOURCE_DIR}/machines/template.*
     ${PROJECT_SOURCE_DIR}/schemas/*.xsd)
embed_files(${CMAKE_CURRENT_BINARY_DIR}/embedded.c ${data})
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/src/base/arena.c)

# Some builds of libxml2 come with GNU libiconv, whose header then hides the C library's.
if("iconv" IN_LIST LIBXML2_STATIC_LIBRARIES)
  find_library(BATCHCFG_LIBICONV iconv HINTS ${LIBXML2_STATIC_LIBRARY_DIRS})
endif()
if(NOT BATCHCFG_LIBICONV)
  set(BATCHCFG_LIBICONV "")
endif()
set(dependencies PkgConfig::LIBXML2 ${BATCHCFG_LIBICONV} PkgConfig::PCRE2 Threads::Threads m)

# What code that sees the library's insides needs: the library itself, and the unit tests.
add_library(batchcfg_internals INTERFACE)
target_include_directories(batchcfg_internals INTERFACE include src)
target_compile_definitions(batchcfg_internals INTERFACE BATCHCFG_VERSION="${PROJECT_VERSION}")
target_link_libraries(batchcfg_internals INTERFACE ${dependencies})

# The arena stands apart, so that tests can link the rest with the exact one (see arena.c).
add_library(batchcfg_objects OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.c)
add_library(batchcfg_arena OBJECT src/base/arena.c)
add_library(batchcfg_exact_arena OBJECT EXCLUDE_FROM_ALL src/base/arena.c)
target_compile_definitions(batchcfg_exact_arena PRIVATE BATCHCFG_EXACT_ARENA)
if(BATCHCFG_SANITIZE MATCHES "address")
  target_compile_definitions(batchcfg_arena PRIVATE BATCHCFG_EXACT_ARENA)
endif()
foreach(part batchcfg_objects batchcfg_arena batchcfg_exact_arena)
  target_link_libraries(${part} PRIVATE batchcfg_internals)
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_compile_options(${part} PRIVATE -fno-lto) # objcopy, below, cannot edit LTO objects
endforeach()
set(objects $<TARGET_OBJECTS:batchcfg_objects> $<TARGET_OBJECTS:batchcfg_arena>)

add_library(batchcfg SHARED ${objects})
set_target_properties(batchcfg PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
target_link_libraries(batchcfg PRIVATE ${dependencies})
target_link_options(batchcfg PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map)

# One object with only batchcfg_* left global, so that our inner names cannot clash with a host's.
set(merged ${CMAKE_CURRENT_BINARY_DIR}/batchcfg.o)
add_custom_command(
  OUTPUT ${merged}
  COMMAND ${CMAKE_LINKER} -r -o ${merged} ${objects}
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${merged}
  DEPENDS batchcfg_objects batchcfg_arena ${objects}
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(batchcfg_static STATIC ${merged})
set_target_properties(batchcfg_static PROPERTIES OUTPUT_NAME batchcfg LINKER_LANGUAGE C)
# Once it is installed, batchcfg-config.cmake finds the rest.
target_link_libraries(batchcfg_static INTERFACE "$<BUILD_INTERFACE:${dependencies}>" ${BATCHCFG_LIBICONV})

foreach(library batchcfg batchcfg_static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  add_library(batchcfg::${library} ALIAS ${library})
endforeach()

include(cmake/Install.cmake)
