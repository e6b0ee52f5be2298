#include "io/harwell_boeing.hpp"

#include "fuzz.hpp"

void plinthos::fuzz::take(std::string_view input) {
  if (io::is_harwell_boeing(input)) check_reader(as_file(input), read_any);
}
