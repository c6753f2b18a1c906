cmake_minimum_required(VERSION 3.16)
project(batchcfg VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Validate CIME batch files, and resolve them into scheduler directives")

include(CTest)
include(GNUInstallDirs)

option(BATCHCFG_WERROR "Make compiler warnings errors" OFF)
set(BATCHCFG_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra $<$<BOOL:${BATCHCFG_WERROR}>:-Werror>)
if(BATCHCFG_SANITIZE)
  add_compile_options(-fsanitize=${BATCHCFG_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${BATCHCFG_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBXML2 REQUIRED IMPORTED_TARGET libxml-2.0>=2.9.7)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8>=10.32)

include(libbatchcfg/cmake/Embed.cmake)
add_subdirectory(libbatchcfg)
add_subdirectory(tools)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
