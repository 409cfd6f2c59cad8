# Writes what an executable needs in order to host `modules`: `output`.ld keeps the symbols that they lack, and
# `output`.list exports those, and also the variables of inline code, whose addresses must be the same everywhere.
execute_process(COMMAND ${nm} --dynamic --portability ${modules} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)

function(symbols_of_types result types)
  string(REGEX MATCHALL "\n(_Z|__cxa_|__gxx_|__dynamic_cast|__wrap_|carmine_)[A-Za-z0-9_]* [${types}]" lines "${listing}")
  list(TRANSFORM lines REPLACE "\n(.+) .$" "\\1")
  list(REMOVE_DUPLICATES lines)
  set(${result} "${lines}" PARENT_SCOPE)
endfunction()

symbols_of_types(lacking U)
list(JOIN lacking "\n" lacking)
file(CONFIGURE OUTPUT ${output}.ld CONTENT "EXTERN(\n${lacking}\n)\n")

symbols_of_types(shared UVu)
list(JOIN shared ";\n" shared)
file(CONFIGURE OUTPUT ${output}.list CONTENT "{\n${shared};\n};\n")
