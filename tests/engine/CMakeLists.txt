# SPDX-License-Identifier: GPL-3.0-or-later
# Tests of the library's insides.
find_package(GTest REQUIRED)

add_executable(cureduce_engine_tests engine_test.cc history_test.cc interruption_test.cc
                                     long_run_test.cc pacer_test.cc pipeline_test.cc pool_test.cc rig.cc
                                     tapers_test.cc threads_test.cc thresholds.cc
                                     thresholds_test.cc)
target_link_libraries(cureduce_engine_tests PRIVATE cureduce_internals GTest::gtest_main)
add_test(NAME engine COMMAND cureduce_engine_tests)

if(CUREDUCE_CUDA)
    add_executable(cureduce_fault_tests fault_test.cc fft_test.cc thresholds.cc trap.cu)
    target_link_libraries(cureduce_fault_tests PRIVATE cureduce_internals gnuradio::gnuradio-blocks
                                                       GTest::gtest_main)
    add_test(NAME fault_messages COMMAND cureduce_fault_tests --gtest_filter=-Gpu*)
    add_test(NAME gpu_faults COMMAND cureduce_fault_tests --gtest_filter=Gpu*)
    set_tests_properties(gpu_faults PROPERTIES SKIP_REGULAR_EXPRESSION "\\[  SKIPPED \\]")
endif()
