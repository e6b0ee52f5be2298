#include "gallery/mesh_file.hpp"

#include <cstdlib>
#include <filesystem>
#include <limits>

#include "io/number.hpp"
#include "io/word_reader.hpp"

namespace plinthos::gallery {
namespace {

constexpr Index most_items = std::numeric_limits<Index>::max();
constexpr double largest_coordinate = 1e30;  // so that products of six stay finite

/// The words of a mesh file, as the numbers and keywords that they must be.
class Words : public io::WordReader {
 public:
  explicit Words(io::LineReader& file) : WordReader(file, '#') {}

  Index integer(const char* what, Size least = 0, Size most = most_items) {
    const std::string_view word = next();
    const auto value = io::to_integer(word);
    if (value && least <= *value && *value <= most) return static_cast<Index>(*value);
    lines().refuse("expected ", what, " from ", least, " to ", most, ", found ", shown(word));
  }

  Vector point() {
    Vector point{};
    for (double& coordinate : point) {
      const std::string_view word = next();
      coordinate = io::to_real(word).value_or(NAN);
      if (std::abs(coordinate) <= largest_coordinate) continue;
      lines().refuse("expected a coordinate of magnitude at most ", largest_coordinate, ", found ",
                     shown(word));
    }
    return point;
  }

  void skip_past(const char* keyword) {
    while (!peek().empty()) {
      if (next() == keyword) return;
    }
    lines().refuse("the keyword ", keyword, " is missing; a mesh is Medit or VTK text");
  }

 private:
  static std::string shown(std::string_view word) {
    return word.empty() ? "the end of the file" : io::excerpt(word);
  }
};

void add_tetrahedron(Mesh& mesh, const Index* corners, const Words& words) {
  std::array<Vector, 3> edges{};
  for (int k = 0; k < 9; ++k) {
    edges[k / 3][k % 3] =
        mesh.vertices[corners[1 + k / 3]][k % 3] - mesh.vertices[corners[0]][k % 3];
  }
  const auto [a, b, c] = edges;
  if (std::abs(dot(a, cross(b, c))) <= 1e-14 * std::sqrt(dot(a, a) * dot(b, b) * dot(c, c))) {
    words.lines().refuse("tetrahedron ", mesh.tetrahedra.size() + 1, " has no volume");
  }
  mesh.tetrahedra.push_back({corners[0], corners[1], corners[2], corners[3]});
}

Mesh read_medit(Words& words) {
  Mesh mesh;
  words.skip_past("Dimension");
  words.integer("a dimension", 3, 3);
  words.skip_past("Vertices");
  const Index vertices = words.integer("a count");
  for (Index v = 0; v < vertices; ++v) {
    mesh.vertices.push_back(words.point());
    words.next();  // its region
  }
  words.skip_past("Tetrahedra");
  for (Index left = words.integer("a count"); left > 0; --left) {
    std::array<Index, 4> corners{};
    for (Index& corner : corners) corner = words.integer("a vertex", 1, vertices) - 1;
    words.next();
    add_tetrahedron(mesh, corners.data(), words);
  }
  return mesh;
}

struct Cells {
  std::vector<Index> offsets;
  std::vector<Index> corners;
};

/// From version 5 on, the offsets come first. Before, each cell starts with its length.
Cells read_vtk_cells(Words& words, Size vertices) {
  Cells cells;
  const auto read_corners = [&](Index count) {
    for (; count > 0; --count) cells.corners.push_back(words.integer("a vertex", 0, vertices - 1));
  };
  Index left = words.integer("a count", 1);
  const Index total = words.integer("a count");
  if (words.peek() != "OFFSETS") {
    for (cells.offsets.push_back(0); left > 0; --left) {
      read_corners(words.integer("a length", 0, total));
      cells.offsets.push_back(static_cast<Index>(cells.corners.size()));
    }
    return cells;
  }
  words.next();
  words.next();  // the type of the integers
  for (; left > 0; --left) cells.offsets.push_back(words.integer("an offset", 0, total));
  words.skip_past("CONNECTIVITY");
  words.next();
  read_corners(total);
  return cells;
}

Mesh read_vtk(Words& words) {
  constexpr int tetrahedron = 10;  // the types before it have no volume
  Mesh mesh;
  words.skip_past("ASCII");
  words.skip_past("UNSTRUCTURED_GRID");
  words.skip_past("POINTS");
  const Index vertices = words.integer("a count");
  words.next();
  for (Index v = 0; v < vertices; ++v) mesh.vertices.push_back(words.point());
  words.skip_past("CELLS");
  const auto [offsets, corners] = read_vtk_cells(words, vertices);
  words.skip_past("CELL_TYPES");
  const auto count = static_cast<Size>(offsets.size() - 1);
  words.integer("a count", count, count);
  for (Size cell = 0; cell < count; ++cell) {
    if (words.integer("a linear tetrahedron's or a lower type", 0, tetrahedron) != tetrahedron) {
      continue;
    }
    if (offsets[cell + 1] - offsets[cell] != 4) words.lines().refuse("the cell needs four corners");
    add_tetrahedron(mesh, &corners[offsets[cell]], words);
  }
  return mesh;
}

std::string path_of(const std::string& name) {
  const char* data = std::getenv("PLINTHOS_TEST_DATA");
  std::error_code error;
  const bool is_bare = name.find('/') == std::string::npos && !std::filesystem::exists(name, error);
  return is_bare && data != nullptr && *data != 0 ? text(data, "/meshes/", name) : name;
}

}  // namespace

Mesh read_mesh(const std::string& name) {
  io::LineReader file(path_of(name));
  Words words(file);
  Mesh mesh = words.peek() == "MeshVersionFormatted" ? read_medit(words) : read_vtk(words);
  if (mesh.tetrahedra.empty()) words.lines().refuse("the mesh has no tetrahedra");
  return mesh;
}

}  // namespace plinthos::gallery
