#pragma once

namespace carmine {

// Turns GMP's abort, when it gets no memory, into a NoMemoryError. This holds for the whole process.
void survive_failed_gmp_allocations();

}  // namespace carmine
