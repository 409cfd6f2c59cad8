pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
carmine_module(zlib PkgConfig::zlib)
