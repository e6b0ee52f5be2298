// The files that plinthos-solve writes.
#pragma once

#include <string>

#include "driver/measure.hpp"

namespace plinthos::driver {

/// Rank 0 writes every rank's part of each column of x, holding one at a time. Collective.
void write_solution(const std::string& path, const HostArray<double>& x, int columns,
                    const Communicator& world);

/// Writes the JSON report. `input` is the matrix's file or the problem's name.
void write_report(const std::string& path, const std::string& input, int ranks,
                  const Measurement& run);

}  // namespace plinthos::driver
