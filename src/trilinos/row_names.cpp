#include "trilinos/row_names.hpp"

#include <cctype>
#include <numeric>
#include <string_view>

#include "exec/error.hpp"

namespace plinthos {
namespace {

constexpr std::string_view row_word = "row ";
constexpr std::string_view engines_count = ", counted in scalars from 0";

/// Where "row" and a number stand. A global row was named by another object, inside this one.
std::size_t find_row(const std::string& message) {
  if (message.find("global row ") != std::string::npos) return std::string::npos;
  std::size_t place = message.find(row_word);
  while (place != std::string::npos &&
         std::isdigit(static_cast<unsigned char>(message[place + row_word.size()])) == 0) {
    place = message.find(row_word, place + 1);
  }
  return place;
}

}  // namespace

std::string with_row_name(std::string message, const Communicator& comm, Size rows,
                          const RowName& name) {
  const std::size_t place = find_row(message);
  if (place == std::string::npos) return message;
  std::size_t digits = 0;
  const GlobalIndex row = std::stoll(message.substr(place + row_word.size()), &digits);
  const std::vector<Size> counts = comm.all_gather(std::vector<Size>{rows});
  const Size local = row - std::accumulate(counts.begin(), counts.begin() + comm.rank(), Size{0});
  const std::string mine = 0 <= local && local < rows ? name(local) : "";
  const std::vector<char> owners = comm.all_gather(std::vector<char>(mine.begin(), mine.end()));
  if (owners.empty()) return message;
  message.replace(place, row_word.size() + digits, owners.data(), owners.size());
  if (const std::size_t aside = message.find(engines_count); aside != std::string::npos) {
    const bool has_closing_comma = message[aside + engines_count.size()] == ',';
    message.erase(aside, engines_count.size() + (has_closing_comma ? 1 : 0));
  }
  return message;
}

std::string place_in_block(Size i, int block_size, GlobalIndex block_row) {
  if (block_size == 1) return "";
  return text(" (component ", i % block_size, " of block row ", block_row, ')');
}

}  // namespace plinthos
