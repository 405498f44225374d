# SPDX-License-Identifier: GPL-3.0-or-later
# A project of someone else's, which scripts/test-install builds against an installation.
cmake_minimum_required(VERSION 3.18)
project(consumer CXX)

find_package(gnuradio-cureduce REQUIRED)

add_executable(consumer consumer.cc)
target_link_libraries(consumer PRIVATE gnuradio::gnuradio-cureduce)
