# An interpreter that was built without a sanitizer cannot load a library that was built with one.
if(BATCHCFG_SANITIZE)
  return()
endif()

set(environment
    PYTHONPATH=${PROJECT_BINARY_DIR}/python BATCHCFG_LIBRARY=$<TARGET_FILE:batchcfg>
    BATCHCFG=$<TARGET_FILE:batchcfg_cli> CC=${CMAKE_C_COMPILER})
foreach(module abi api cluster complete diff_checkout lint_since manual submit)
  add_test(NAME python.${module} COMMAND ${Python3_EXECUTABLE} -B -m unittest --verbose test_${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(python.${module} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
