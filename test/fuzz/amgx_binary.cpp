#include "io/amgx_binary.hpp"

#include "fuzz.hpp"

void plinthos::fuzz::take(std::string_view input) {
  check_reader(as_file(input), io::read_amgx_binary);
}
