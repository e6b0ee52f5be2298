#include "exec/error.hpp"

#include <new>
#include <string_view>

namespace plinthos {
namespace {

std::string row_name(const ErrorData& data) {
  if (!data.row_name.empty()) return data.row_name;
  const auto [object, row] = data.place.value_or(ErrorPlace{});
  const bool is_unknown = object != ErrorObject::matrix_graph && object != ErrorObject::coordinates;
  return text("row ", row, is_unknown ? " (counted in scalars from 0)" : "");
}

std::string message(const ErrorData& data) {
  constexpr std::string_view placeholder = "{row}";
  std::string result = data.text;
  if (const std::size_t start = result.find(placeholder); data.place && start != std::string::npos)
    result.replace(start, placeholder.size(), row_name(data));
  return data.rank ? text(result, " (on rank ", *data.rank, ")") : result;
}

}  // namespace

const char* to_string(ErrorObject object) {
  switch (object) {
    case ErrorObject::matrix:
    case ErrorObject::matrix_graph:
      return "the matrix";
    case ErrorObject::right_hand_side:
      return "the right-hand side";
    case ErrorObject::guess:
      return "the initial guess";
    case ErrorObject::near_nullspace:
      return "the near-nullspace";
    case ErrorObject::coordinates:
      return "the coordinates";
  }
  return "the input";
}

Error::Error(ErrorData data) : std::runtime_error(message(data)), data_(std::move(data)) {}

ErrorData data_of(const std::exception& error) {
  if (const auto* own = dynamic_cast<const Error*>(&error)) return own->data();
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
    return {ErrorCode::out_of_memory, "out of host memory; use a smaller problem or more nodes"};
  return {ErrorCode::other, error.what()};
}

}  // namespace plinthos
