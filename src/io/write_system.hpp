// Saving a system, so that plinthos-solve or AMGX can read it back.
#pragma once

#include <string>

#include "comm/communicator.hpp"
#include "io/stored_system.hpp"

namespace plinthos::io {

enum class Format { matrix_market, amgx_binary };

/// Collective: gathers the system on rank 0, which writes it with the same bits. A vector that is
/// empty on every rank is left out.
void write_system(const std::string& path, Format format, StoredSystem system,
                  const Communicator& comm);

}  // namespace plinthos::io
