// The systems that a benchmark's command line names.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "comm/communicator.hpp"
#include "policy/options.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::driver {

struct Case {
  std::string problem;  ///< the name without ":coordinates=false"
  System system;
  std::optional<int> block_size;  ///< of a system from files

  Options with_block_size(Options options = {}) const;
};

/// This rank's part of a gallery problem, or of the files in a folder. Collective.
Case load_case(const std::string& name, const Communicator& world);

/// The cases of the suite "main" or "general".
std::vector<std::string> suite(const std::string& name);

/// The help on how cases are named.
std::string describe_cases();

}  // namespace plinthos::driver
