# Adds to the staged Debian package the links by which the shell and `man` find Carmine.
foreach(path bin/carmine share/man/man1/carmine.1)
  cmake_path(GET path PARENT_PATH folder)
  execute_process(COMMAND install --directory --mode=755 ${CPACK_TEMPORARY_DIRECTORY}/usr/${folder} COMMAND_ERROR_IS_FATAL ANY)
  file(CREATE_LINK ${CPACK_PACKAGING_INSTALL_PREFIX}/${path} ${CPACK_TEMPORARY_DIRECTORY}/usr/${path} SYMBOLIC)
endforeach()
