function(add_unit_test name)
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE PkgConfig::CMOCKA ${ARGN})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME unit.${name} COMMAND test_${name})
endfunction()

# The inner parts, with the arena whose every block a sanitizer can watch.
add_library(inner_parts STATIC inner.c
            $<TARGET_OBJECTS:batchcfg_objects> $<TARGET_OBJECTS:batchcfg_exact_arena>)
target_link_libraries(inner_parts PUBLIC batchcfg_internals PkgConfig::CMOCKA)
foreach(part expression options pattern scalar shell template)
  add_unit_test(${part} inner_parts)
endforeach()

# The public calls, through the shared library.
add_unit_test(api batchcfg)
