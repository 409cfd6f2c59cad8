# Writes `output`, which defines a hash of `sources`.
foreach(source IN LISTS sources)
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${output} "#include <cstdint>\nnamespace carmine { extern const uint64_t compiler_fingerprint = 0x${hash}; }\n")
