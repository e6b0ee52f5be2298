#include "io/petsc_binary.hpp"

#include "fuzz.hpp"

void plinthos::fuzz::take(std::string_view input) {
  const std::string& path = as_file(input);
  if (!io::is_petsc_binary(path)) return;
  check_reader(path, io::read_petsc_system);
  const auto b = unless_refused(path, [&] { return io::read_petsc_vector(path, 2, {1, 2}); });
  require(!b || b->size() == 1, "a vector has the wanted rows");
}
