pkg_check_modules(openssl REQUIRED IMPORTED_TARGET openssl>=3)
carmine_module(openssl PkgConfig::openssl)
