# With BATCHCFG_FUZZ these are libFuzzer programs (see ./run). Without, they only replay files.
option(BATCHCFG_FUZZ "Link the fuzz targets with libFuzzer" OFF)

add_library(fuzz_harness OBJECT harness.c tree.c $<$<NOT:$<BOOL:${BATCHCFG_FUZZ}>>:replay.c>)
target_link_libraries(fuzz_harness PUBLIC batchcfg_internals)
target_compile_definitions(fuzz_harness PUBLIC FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")

foreach(target case checkout expectations expression lint options pattern shell slurm template time)
  add_executable(fuzz_${target} ${target}.c)
  target_link_libraries(fuzz_${target} PRIVATE fuzz_harness batchcfg_objects batchcfg_exact_arena)
  target_link_options(fuzz_${target} PRIVATE $<$<BOOL:${BATCHCFG_FUZZ}>:-fsanitize=fuzzer>)
  file(GLOB corpus CONFIGURE_DEPENDS corpus/${target}/*)
  add_test(NAME fuzz.${target} COMMAND fuzz_${target} ${corpus})
endforeach()
