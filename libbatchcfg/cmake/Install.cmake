# Installs the libraries, their data and their manuals. No installed file names the prefix, so it
# can be chosen at install time, and moved afterwards.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/batchcfg)
set(pkgconfig_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)

install(TARGETS batchcfg batchcfg_static EXPORT batchcfg-targets)
install(DIRECTORY include/ TYPE INCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/machines ${PROJECT_SOURCE_DIR}/schemas
        DESTINATION ${CMAKE_INSTALL_DATADIR}/batchcfg)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN man EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/libbatchcfg.3 DESTINATION ${CMAKE_INSTALL_MANDIR}/man3)
install(FILES ${PROJECT_SOURCE_DIR}/docs/man/config_batch.xml.5 DESTINATION ${CMAKE_INSTALL_MANDIR}/man5)

install(EXPORT batchcfg-targets NAMESPACE batchcfg:: DESTINATION ${package_dir})
# A program written against one release works with every later one.
write_basic_package_version_file(batchcfg-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/batchcfg-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/batchcfg-config-version.cmake
        DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${pkgconfig_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/batchcfg.pc.in batchcfg.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/batchcfg.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
