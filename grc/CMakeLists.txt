# SPDX-License-Identifier: GPL-3.0-or-later
# The definitions are committed; scripts/generate rewrites them from the catalog, except those in qt/.
include(GNUInstallDirs)

file(GLOB block_definitions CONFIGURE_DEPENDS cureduce_*.block.yml qt/*.block.yml)
install(FILES ${block_definitions} DESTINATION ${CMAKE_INSTALL_DATADIR}/gnuradio/grc/blocks)
