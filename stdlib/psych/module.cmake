pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
carmine_module(psych PkgConfig::yaml)
