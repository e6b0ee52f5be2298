// Makes Plinthos's solvers known to Belos's and Trilinos's factories.
#pragma once

namespace Plinthos {

/// Loading the library does this. Call it where a linker may have left that step out, as with a
/// static libplinthos and no CMake target. Further calls change nothing. Not thread-safe.
void registerSolvers();

}  // namespace Plinthos
