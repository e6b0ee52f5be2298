#include "driver/benchmark_case.hpp"

#include <filesystem>

#include "exec/error.hpp"
#include "gallery/gallery.hpp"
#include "io/number.hpp"
#include "io/system_files.hpp"

namespace plinthos::driver {
namespace {

/// PATH/FOLDER:BLOCK_SIZE holds A.mtx, and perhaps b.mtx, coords.mtx and nullspace.mtx, each
/// with .gz or without.
void read_folder(Case& loaded, const Communicator& world) {
  const std::size_t colon = loaded.problem.rfind(':');
  const std::int64_t size = io::to_integer(loaded.problem.substr(colon + 1)).value_or(0);
  if (size < 1 || size > largest_block_size)
    throw InputError(text("expected FOLDER:BLOCK_SIZE, with a size of 1 to ", largest_block_size));
  const std::string folder = loaded.problem.substr(0, colon) + '/';
  const auto if_present = [&](const char* name) {
    for (const std::string& path : {folder + name, folder + name + ".gz"}) {
      if (std::filesystem::exists(path)) return path;
    }
    return std::string();
  };
  const std::string matrix = if_present("A.mtx").empty() ? folder + "A.mtx" : if_present("A.mtx");
  loaded.block_size = static_cast<int>(size);
  loaded.system = io::read_system(
      {matrix, if_present("b.mtx"), if_present("coords.mtx"), if_present("nullspace.mtx")},
      static_cast<int>(size), world.rank(), world.size());
  loaded.system.rhs.resize(loaded.system.matrix.unknowns());  // the first, if there are several
}

}  // namespace

Options Case::with_block_size(Options options) const {
  if (block_size) options.preconditioner.block_size = block_size;
  return options;
}

Case load_case(const std::string& name, const Communicator& world) {
  const std::string blind = ":coordinates=false";
  Case loaded{name, {}, {}};
  const std::size_t found = name.find(blind);
  if (found != std::string::npos) loaded.problem.erase(found, blind.size());
  world.collectively([&] {
    if (name.find('/') < name.find(':')) {
      read_folder(loaded, world);
    } else {
      loaded.system = gallery::create(loaded.problem, world.rank(), world.size());
    }
  });
  if (found != std::string::npos) loaded.system.coordinates = loaded.system.nullspace = {};
  return loaded;
}

std::vector<std::string> suite(const std::string& name) {
  if (name == "main") {
    return {"poisson7:64",   "poisson7:256",      "poisson27:160",  "rotated:2048",
            "reservoir:200", "tetrahedra:160",    "convection:200", "elasticity:80",
            "euler:96",      "shallow_water:1000"};
  }
  if (name != "general") throw InputError("--suite must be main or general, not '" + name + "'");
  return {"tetrahedra:160:window=1e9", "elasticity:48:length=6", "elasticity:80:coordinates=false",
          "coupled:128:block=2", "coupled:96:block=4", "coupled:64:block=7",
          "mesh_diffusion:8:file=sfepy_wheelset.vtk",
          "mesh_diffusion:6:file=sfepy_cube_cylinder.mesh",
          "mesh_elasticity:5:file=sfepy_wheelset.vtk",
          "mesh_elasticity:4:file=sfepy_cube_cylinder.mesh",
          // One, five and twenty million rows.
          "poisson7:100", "poisson7:171", "poisson7:272", "reservoir:100", "reservoir:171",
          "reservoir:272"};
}

std::string describe_cases() {
  return "A case may end in :coordinates=false. It is PATH/FOLDER:BLOCK_SIZE or one of:\n" +
         gallery::describe_families();
}

}  // namespace plinthos::driver
