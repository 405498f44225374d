# SPDX-License-Identifier: GPL-3.0-or-later
# Run by CPack on the staged files. The build chose its Python directory for its own prefix, and a
# package must use Debian's. Both are equally deep, so the bindings' relative RPATH still holds.

set(usr ${CPACK_TEMPORARY_DIRECTORY}/usr)
set(debian_site lib/python3/dist-packages)
file(GLOB site RELATIVE ${usr} ${usr}/lib/python3*/*-packages)
if(NOT site)
    message(FATAL_ERROR "Configure without GR_PYTHON_DIR to make a package.")
endif()
if(NOT site STREQUAL debian_site)
    file(MAKE_DIRECTORY ${usr}/lib/python3)
    file(RENAME ${usr}/${site} ${usr}/${debian_site})
    cmake_path(GET site PARENT_PATH emptied)
    file(REMOVE_RECURSE ${usr}/${emptied})

    file(READ ${usr}/bin/cureduce launcher)
    string(REPLACE ${site} ${debian_site} launcher "${launcher}")
    file(WRITE ${usr}/bin/cureduce "${launcher}")
endif()
