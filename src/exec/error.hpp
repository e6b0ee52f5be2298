// The exceptions that Plinthos throws.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace plinthos {

/// A failure of the machine or of a library: memory, CUDA, MPI, a full disk.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Something that the caller can mend: a bad matrix, vector, file or parameter.
class InputError : public Error {
 public:
  using Error::Error;
};

/// The parts, as a stream prints them.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

}  // namespace plinthos
