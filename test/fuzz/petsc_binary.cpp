#include "io/petsc_binary.hpp"

#include "fuzz.hpp"

void plinthos::fuzz::take(std::string_view input) {
  const std::string& path = as_file(input);
  if (!io::is_petsc_binary(path)) return;
  check_reader(path, io::read_petsc_system);
  check_reader(path, [](const std::string& file, io::Reading reading) {
    reading.triangle = io::Triangle::symmetric;
    return io::read_petsc_system(file, reading);
  });
  std::vector<std::string> notes;
  const auto points = unless_refused(path, [&] {
    return io::read_petsc_vectors(path, {2, 3, "the points", true}, {1, 2}, notes);
  });
  require(!points || static_cast<int>(points->values.size()) == points->columns,
          "the vectors have the wanted rows");
}
