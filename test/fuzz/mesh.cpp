#include <cmath>

#include "fuzz.hpp"
#include "gallery/mesh_problems.hpp"

void plinthos::fuzz::take(std::string_view input) {
  const std::string& path = as_file(input);
  const auto mesh = unless_refused(path, [&] { return gallery::read_mesh(path); });
  if (mesh) check_matrix(gallery::mesh_diffusion(*mesh, 2, 0, 1).matrix);
}
