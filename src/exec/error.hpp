// The exceptions that Plinthos throws. Each carries its cause as data, so that no code has to read
// a message.
#pragma once

#include <cstdint>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>

namespace plinthos {

enum class ErrorCode { input, out_of_memory, cuda, mpi, other };

/// The input that holds the fault. Its rows are the unknowns, unless a comment says otherwise.
enum class ErrorObject {
  matrix,
  matrix_graph,  ///< the offsets and columns, whose rows are block rows
  right_hand_side,
  guess,
  near_nullspace,
  coordinates,  ///< whose rows are nodes
};

/// "the right-hand side", for a message.
const char* to_string(ErrorObject object);

struct ErrorPlace {
  ErrorObject object = ErrorObject::matrix;
  std::int64_t row = 0;  ///< of that object: counted from 0, one rank's rows after another's
};

struct ErrorData {
  ErrorCode code = ErrorCode::other;
  std::string text;  ///< with "{row}" where the place's row is to be named
  std::optional<ErrorPlace> place = {};
  std::string row_name = {};     ///< the caller's name for that row, such as "global row 17"
  std::optional<int> rank = {};  ///< the lowest one that failed, if there are several ranks
};

/// A failure of the machine or of a library: memory, CUDA, MPI, a full disk.
class Error : public std::runtime_error {
 public:
  explicit Error(ErrorData data);
  explicit Error(const std::string& text) : Error(ErrorCode::other, text) {}
  Error(ErrorCode code, const std::string& text) : Error(ErrorData{code, text}) {}

  const ErrorData& data() const { return data_; }

 private:
  ErrorData data_;
};

/// Something that the caller can mend: a bad matrix, vector, file or parameter.
class InputError : public Error {
 public:
  explicit InputError(ErrorData data) : Error(std::move(data)) {}
  explicit InputError(const std::string& text) : Error(ErrorCode::input, text) {}
  /// As in InputError({ErrorObject::matrix, 17}, "{row} of the matrix is empty").
  InputError(ErrorPlace place, const std::string& text)
      : Error(ErrorData{ErrorCode::input, text, place}) {}
};

/// Any exception as data: std::bad_alloc is out_of_memory, and other foreign ones are `other`.
ErrorData data_of(const std::exception& error);

/// The parts, as a stream prints them.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  (out << ... << parts);
  return out.str();
}

}  // namespace plinthos
