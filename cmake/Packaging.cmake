# SPDX-License-Identifier: GPL-3.0-or-later
# `cpack` in the build directory makes a .deb for the distribution that it was built on.

install(FILES LICENSE TYPE DOC RENAME copyright)

if(NOT CUREDUCE_ENABLE_PYTHON)
    return() # the package promises the tool and the Companion blocks
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME gr-cureduce)
set(CPACK_PACKAGE_CONTACT "gr-cureduce contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "GNU Radio blocks for reductions on a CUDA GPU or the CPU")
if(CUREDUCE_CUDA)
    set(cureduce_backends "This build uses CUDA, or the CPU where no GPU is usable.")
else()
    set(cureduce_backends "This build has the CPU backend alone.")
endif()
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"Sums, means, deviations, dot products, power, extremes and spectra of sample
streams, from C++, Python, Companion and the cureduce command.
${cureduce_backends}")
set(CPACK_PACKAGING_INSTALL_PREFIX /usr)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian/MovePython.cmake)
set(CPACK_STRIP_FILES ON)
# Directories would otherwise take the builder's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION comm)

# dpkg-shlibdeps names GNU Radio's libraries, whose package names carry their ABI version. It finds
# nothing of CUDA's: its runtime is linked statically, and the driver and cuFFT load if present.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The bindings load in one minor version of Python.
get_directory_property(cureduce_python DIRECTORY python DEFINITION Python_VERSION_MINOR)
math(EXPR cureduce_next_python "${cureduce_python} + 1")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
    gnuradio
    "python3 (>= 3.${cureduce_python}~)"
    "python3 (<< 3.${cureduce_next_python})"
    python3-numpy)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-matplotlib, python3-pyqtgraph")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gnuradio-dev)

set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA postinst prerm triggers)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND "${PROJECT_SOURCE_DIR}/packaging/debian/")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
