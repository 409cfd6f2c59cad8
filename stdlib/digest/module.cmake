pkg_check_modules(libcrypto REQUIRED IMPORTED_TARGET libcrypto>=3)
carmine_module(digest PkgConfig::libcrypto)
