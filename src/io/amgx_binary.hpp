// AMGX's binary system files.
#pragma once

#include <string>

#include "io/output_file.hpp"
#include "io/stored_system.hpp"

namespace plinthos::io {

bool is_amgx_binary(const std::string& path);
StoredSystem read_amgx_binary(const std::string& path, const Reading& reading);
/// The whole system. Empty vectors are left out.
void write_amgx_binary(OutputFile& file, const StoredSystem& system);

}  // namespace plinthos::io
