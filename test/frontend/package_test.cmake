# Installs the front end, then builds and runs examples/outline against that alone.
set(folder ${build}/test/package)
file(REMOVE_RECURSE ${folder})
execute_process(COMMAND ${CMAKE_COMMAND} --install ${build} --component frontend --prefix ${folder}/prefix COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} -S ${source}/examples/outline -B ${folder}/build -G ${generator}
                        -DCMAKE_PREFIX_PATH=${folder}/prefix COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} --build ${folder}/build COMMAND_ERROR_IS_FATAL ANY)

file(WRITE ${folder}/input.rb "module A\n  # Why.\n  def b\n    def c; end\n  end\nend\n")
execute_process(COMMAND ${folder}/build/outline INPUT_FILE ${folder}/input.rb OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
if(NOT output STREQUAL "1: Module A\n3: Def b  # Why.\n")
  message(FATAL_ERROR "The outline is wrong:\n${output}")
endif()
