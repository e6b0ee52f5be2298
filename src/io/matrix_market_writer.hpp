// Writing the Matrix Market format. Values read back to the same bits.
#pragma once

#include "io/output_file.hpp"
#include "io/stored_system.hpp"

namespace plinthos::io {

/// The lines that start an array.
void write_array_header(OutputFile& file, GlobalIndex rows, int columns = 1);
/// A line for each value.
void write_values(OutputFile& file, const HostArray<double>& values);

/// The whole system, with AMGX's extension. Empty vectors are left out.
void write_matrix_market(OutputFile& file, const StoredSystem& system);

}  // namespace plinthos::io
