cmake_minimum_required(VERSION 3.16)
project(case_setup LANGUAGES C)

find_package(batchcfg 0.1 REQUIRED)

add_executable(case_setup case_setup.c)
target_link_libraries(case_setup PRIVATE batchcfg::batchcfg)

add_executable(case_setup_static case_setup.c)
target_link_libraries(case_setup_static PRIVATE batchcfg::batchcfg_static)
