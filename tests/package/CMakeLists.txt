# A sanitizer adds symbols of its own, and its libraries cannot be linked into a plain program.
if(BATCHCFG_SANITIZE)
  return()
endif()

set(environment
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli BATCHCFG=$<TARGET_FILE:batchcfg_cli>
    SHARED_LIBRARY=$<TARGET_FILE:batchcfg> STATIC_LIBRARY=$<TARGET_FILE:batchcfg_static>
    BUILD_DIR=${PROJECT_BINARY_DIR} LIBDIR=${CMAKE_INSTALL_LIBDIR} PYTHONDIR=${BATCHCFG_INSTALL_PYTHONDIR})
foreach(module completion exports install manuals)
  add_test(NAME package.${module} COMMAND ${Python3_EXECUTABLE} -B -m unittest --verbose test_${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(package.${module} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "\nOK \\(skipped=")
endforeach()
