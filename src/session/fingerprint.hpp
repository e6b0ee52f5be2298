// Hashes of a matrix's arrays, which tell whether an application has changed them.
#pragma once

#include <cstdint>
#include <future>

#include "session/host_input.hpp"

namespace plinthos {

struct Fingerprints {
  std::uint64_t pattern = 0;
  std::uint64_t values = 0;
};

inline std::shared_future<Fingerprints> known(const Fingerprints& fingerprints) {
  return std::async(std::launch::deferred, [=] { return fingerprints; });
}

/// These read host memory, on as many threads as the process may use.
std::uint64_t fingerprint(const void* data, Size bytes);
std::uint64_t pattern_fingerprint(const MatrixInput& matrix);
std::uint64_t value_fingerprint(const MatrixInput& matrix);

/// Reads host memory in the same way.
bool is_all_zero(const double* values, Size count);

}  // namespace plinthos
