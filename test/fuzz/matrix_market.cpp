#include "fuzz.hpp"
#include "io/system_files.hpp"

void plinthos::fuzz::take(std::string_view input) {
  const std::string& path = as_file(input);
  check_reader(path, read_any);
  io::StoredSystem second_of_two;
  second_of_two.matrix = {1, 2, 1, {0, 0}, {}, {}};
  for (const io::SystemFiles& files : {io::SystemFiles{"", path, "", ""}, {"", "", path, path}}) {
    const auto rows = unless_refused(path, [&] {
      io::read_companions(files, 1, 1, 2, second_of_two);
      return files.rhs.empty() ? second_of_two.nullspace.rows
                               : Size(second_of_two.rhs.size()) / second_of_two.rhs_columns;
    });
    require(!rows || *rows == 1, "vectors have the matrix's rows");
  }
}
