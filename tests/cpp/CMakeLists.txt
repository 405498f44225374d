# SPDX-License-Identifier: GPL-3.0-or-later
find_package(GTest REQUIRED)

add_executable(cureduce_tests
    backend.cc
    correlate_test.cc
    covariance_test.cc
    cross_correlate_test.cc
    options_test.cc
    oracle.cc
    property_test.cc
    reducer_test.cc
    samples.cc
    sliding_test.cc
    spectra_test.cc
    trial.cc
    truth.cc
    truth_test.cc)
target_link_libraries(cureduce_tests PRIVATE GTest::gtest_main)
target_compile_options(cureduce_tests PRIVATE -Wno-psabi) # on Arm, GCC notes how pairs are passed
if(CUREDUCE_ENABLE_BLOCKS)
    target_sources(cureduce_tests PRIVATE as_block_in_flowgraph.cc flowgraph_test.cc)
    target_link_libraries(cureduce_tests PRIVATE gnuradio-cureduce gnuradio::gnuradio-blocks)
else()
    target_sources(cureduce_tests PRIVATE as_block_in_core.cc)
    target_link_libraries(cureduce_tests PRIVATE cureduce-core)
    set_source_files_properties(as_block_in_core.cc PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR})
endif()
if(CUREDUCE_CUDA)
    target_compile_definitions(cureduce_tests PRIVATE CUREDUCE_TEST_CUDA)
    target_link_libraries(cureduce_tests PRIVATE CUDA::cudart_static)
endif()

# The oracle's arithmetic is most of the run time, in any build type. The tests themselves only
# call it, and compile sooner unoptimised.
set_source_files_properties(correlate_test.cc covariance_test.cc cross_correlate_test.cc oracle.cc
    samples.cc spectra_test.cc trial.cc truth.cc PROPERTIES COMPILE_OPTIONS -O2)
set_source_files_properties(flowgraph_test.cc property_test.cc reducer_test.cc sliding_test.cc
    truth_test.cc PROPERTIES COMPILE_OPTIONS -O0)

# One process for each backend, since starting CUDA takes longer than most of the tests.
add_test(NAME cpp_cpu COMMAND cureduce_tests --gtest_filter=-Gpu*)
add_test(NAME cpp_gpu COMMAND cureduce_tests --gtest_filter=Gpu*)
add_test(NAME cpp_cpu_baseline COMMAND cureduce_tests --gtest_filter=-Gpu*)
set_tests_properties(cpp_cpu_baseline PROPERTIES ENVIRONMENT CUREDUCE_CPU_BASELINE=1)
if(CUREDUCE_SANITIZE) # such a build has only the baseline
    set_tests_properties(cpp_cpu_baseline PROPERTIES DISABLED ON)
endif()
set_tests_properties(cpp_cpu cpp_cpu_baseline cpp_gpu PROPERTIES TIMEOUT 900)
set_tests_properties(cpp_gpu PROPERTIES SKIP_REGULAR_EXPRESSION "no GPU: ")
