pkg_check_modules(ffi REQUIRED IMPORTED_TARGET libffi)
carmine_module(fiddle PkgConfig::ffi ${CMAKE_DL_LIBS})
