# With the prefix /usr, this default is where Debian's Python looks.
set(BATCHCFG_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING
    "Where the Python package goes, relative to the prefix")

find_package(Python3 3.6 COMPONENTS Interpreter)
if(NOT Python3_Interpreter_FOUND)
  message(STATUS "Without Python, the Python package is left out")
  return()
endif()

# The whole package is put together in the build folder: its sources, and _abi.py from the headers.
set(package ${PROJECT_BINARY_DIR}/python/batchcfg)
set(include ${PROJECT_SOURCE_DIR}/libbatchcfg/include/batchcfg)
file(GLOB sources CONFIGURE_DEPENDS batchcfg/*.py batchcfg/py.typed)
file(GLOB headers CONFIGURE_DEPENDS ${include}/*.h)
add_custom_command(
  OUTPUT ${package}/_abi.py
  COMMAND ${CMAKE_COMMAND} -E remove_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy ${sources} ${package}
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_abi.py
          ${package}/_abi.py ${include}/batchcfg.h
  DEPENDS generate_abi.py ${sources} ${headers}
  VERBATIM)
add_custom_target(batchcfg_python ALL DEPENDS ${package}/_abi.py)

set(destination ${BATCHCFG_INSTALL_PYTHONDIR}/batchcfg)

# The package finds the library by a relative path, so that the prefix can be moved.
get_filename_component(full_destination ${destination} ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH to_library ${full_destination} ${CMAKE_INSTALL_FULL_LIBDIR})
file(GENERATE OUTPUT library-path CONTENT "${to_library}/$<TARGET_SONAME_FILE_NAME:batchcfg>\n")

install(DIRECTORY ${package}/ DESTINATION ${destination} PATTERN __pycache__ EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/library-path DESTINATION ${destination})
