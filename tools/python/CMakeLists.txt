# With the prefix /usr, this default is where Debian's Python looks.
set(BATCHCFG_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING
    "Where the Python package goes, relative to the prefix")
set(destination ${BATCHCFG_INSTALL_PYTHONDIR}/batchcfg)

# The package finds the library by a relative path, so that the prefix can be moved.
get_filename_component(full_destination ${destination} ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}")
file(RELATIVE_PATH to_library ${full_destination} ${CMAKE_INSTALL_FULL_LIBDIR})
file(GENERATE OUTPUT library-path CONTENT "${to_library}/$<TARGET_SONAME_FILE_NAME:batchcfg>\n")

install(DIRECTORY batchcfg/ DESTINATION ${destination} PATTERN __pycache__ EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/library-path DESTINATION ${destination})
