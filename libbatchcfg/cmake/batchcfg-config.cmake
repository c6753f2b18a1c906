# find_package(batchcfg) defines batchcfg::batchcfg and batchcfg::batchcfg_static.

if(TARGET batchcfg::batchcfg)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/batchcfg-targets.cmake")

# Only the static library needs these, so their absence is an error only for a target that links it.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(batchcfg_needs_libxml2_and_pcre2 QUIET IMPORTED_TARGET libxml-2.0 libpcre2-8)
endif()
set_property(TARGET batchcfg::batchcfg_static APPEND PROPERTY INTERFACE_LINK_LIBRARIES
             "$<LINK_ONLY:PkgConfig::batchcfg_needs_libxml2_and_pcre2>" pthread m)
