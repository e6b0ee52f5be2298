#include "support/whitney.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace plinthos::test {
namespace {

using gallery::cross;
using gallery::dot;
using gallery::Mesh;
using gallery::Vector;

/// The ascending vertices of an edge or a face, or their places in a tetrahedron.
using Corners = std::vector<Index>;

const std::vector<Corners> local_edges{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
const std::vector<Corners> local_faces{{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}};

Vector times(double factor, const Vector& v) {
  return {factor * v[0], factor * v[1], factor * v[2]};
}

struct Cell {
  std::array<Index, 4> vertices;  ///< ascending
  std::array<Vector, 4> slopes;   ///< the gradients of the barycentric coordinates λ
  Vector centre{};
  double volume;

  Cell(const Mesh& mesh, std::array<Index, 4> tetrahedron) : vertices(tetrahedron) {
    std::sort(vertices.begin(), vertices.end());
    std::array<Vector, 4> arms{};
    for (int a = 0; a < 4; ++a) {
      for (int d = 0; d < 3; ++d) {
        arms[a][d] = mesh.vertices[vertices[a]][d] - mesh.vertices[vertices[0]][d];
        centre[d] += mesh.vertices[vertices[a]][d] / 4;
      }
    }
    const gallery::Hats hats(arms[1], arms[2], arms[3]);
    const double determinant = dot(arms[1], hats.normals[1]);
    for (int a = 0; a < 4; ++a) slopes[a] = times(1 / determinant, hats.normals[a]);
    volume = std::abs(determinant) / 6;
  }

  Corners global(Corners local) const {
    for (Index& corner : local) corner = vertices[corner];
    return local;
  }
};

/// The field Σ λ_a·at[a], and its curl, or its divergence in the first component.
struct Basis {
  std::array<Vector, 4> at{};
  Vector derivative{};
};

Basis basis_of(const Cell& cell, const Corners& c) {
  const auto& slope = cell.slopes;
  Basis basis;
  if (c.size() == 2) {
    basis.at[c[0]] = slope[c[1]];
    basis.at[c[1]] = times(-1, slope[c[0]]);
    basis.derivative = times(2, cross(slope[c[0]], slope[c[1]]));
    return basis;
  }
  for (int k = 0; k < 3; ++k)
    basis.at[c[k]] = times(2, cross(slope[c[(k + 1) % 3]], slope[c[(k + 2) % 3]]));
  basis.derivative[0] = 3 * dot(slope[c[0]], basis.at[c[0]]);
  return basis;
}

double coupling(const Cell& cell, const Basis& u, const Basis& v, double sigma) {
  double mass = 0;
  for (int a = 0; a < 4; ++a) {
    for (int b = 0; b < 4; ++b) mass += dot(u.at[a], v.at[b]) * (a == b ? 0.1 : 0.05);
  }
  return cell.volume * (dot(u.derivative, v.derivative) + sigma * mass);
}

struct Entity {
  GlobalIndex number = 0;
  int cells = 0;
  bool is_on_boundary = false;
};

using Entities = std::map<Corners, Entity>;

struct Topology {
  std::vector<Cell> cells;
  Entities edges;
  Entities faces;

  explicit Topology(const Mesh& mesh) {
    for (const auto& tetrahedron : mesh.tetrahedra) {
      const Cell& cell = cells.emplace_back(mesh, tetrahedron);
      for (const Corners& edge : local_edges) ++edges[cell.global(edge)].cells;
      for (const Corners& face : local_faces) ++faces[cell.global(face)].cells;
    }
    for (Entities* entities : {&edges, &faces}) {
      GlobalIndex count = 0;
      for (auto& [corners, entity] : *entities) entity.number = count++;
    }
    for (auto& [c, face] : faces) {
      if (face.cells > 1) continue;
      face.is_on_boundary = true;
      for (const Corners& edge : sides_of(c)) edges[edge].is_on_boundary = true;
    }
  }

  /// The second runs against the face's orientation.
  static std::array<Corners, 3> sides_of(const Corners& c) {
    return {Corners{c[0], c[1]}, Corners{c[0], c[2]}, Corners{c[1], c[2]}};
  }
};

WhitneyModel assemble(const Mesh& mesh, const Topology& topology, const Entities& unknowns,
                      const std::vector<Corners>& locals, const Medium& medium) {
  WhitneyModel model;
  model.vertices = mesh.vertices;
  model.A.size = static_cast<GlobalIndex>(unknowns.size());
  for (const auto& [corners, unknown] : unknowns) {
    model.is_fixed.push_back(unknown.is_on_boundary && medium.walls != Walls::natural);
    if (unknown.is_on_boundary && medium.walls == Walls::penalty)
      model.A.add(unknown.number, unknown.number, 1e30);
  }
  for (const Cell& cell : topology.cells) {
    std::vector<std::pair<GlobalIndex, Basis>> functions;
    for (const Corners& local : locals)
      functions.emplace_back(unknowns.at(cell.global(local)).number, basis_of(cell, local));
    const double sigma = medium.sigma(cell.centre);
    for (const auto& [i, u] : functions) {
      for (const auto& [j, v] : functions) {
        const bool is_cut =
            medium.walls == Walls::decoupled && (model.is_fixed[i] || model.is_fixed[j]);
        if (i == j || !is_cut) model.A.add(i, j, coupling(cell, u, v, sigma));
      }
    }
  }
  model.gradient.rows.size = static_cast<GlobalIndex>(topology.edges.size());
  model.gradient.columns = static_cast<GlobalIndex>(mesh.vertices.size());
  for (const auto& [ends, edge] : topology.edges) {
    model.gradient.rows.add(edge.number, ends[1], 1);  // unsorted, as a caller's may be
    model.gradient.rows.add(edge.number, ends[0], -1);
  }
  return model;
}

}  // namespace

Mesh jittered_cube(int n) {
  Mesh mesh;
  std::mt19937 random(1);
  const std::array<int, 3> strides{1, n + 1, (n + 1) * (n + 1)};
  for (int v = 0; v < strides[2] * (n + 1); ++v) {
    Vector& point = mesh.vertices.emplace_back();
    bool starts_cube = true;
    for (int d = 0; d < 3; ++d) {
      const int place = v / strides[d] % (n + 1);
      const double jitter = 0.3 * (static_cast<double>(random()) / std::mt19937::max() - 0.5);
      point[d] = (place + (place % n == 0 ? 0 : jitter)) / n;
      starts_cube = starts_cube && place < n;
    }
    if (!starts_cube) continue;
    std::array<int, 3> steps = strides;
    do {
      mesh.tetrahedra.push_back(
          {v, v + steps[0], v + steps[0] + steps[1], v + steps[0] + steps[1] + steps[2]});
    } while (std::next_permutation(steps.begin(), steps.end()));
  }
  return mesh;
}

Medium uniform(double sigma, Walls walls) {
  return {[sigma](const Vector&) { return sigma; }, walls};
}

HostRectangle Rectangle::share() const {
  return {rows.share(std::vector<double>(rows.size)).matrix, columns,
          even_share(columns, rank(), ranks())};
}

std::vector<double> WhitneyModel::rhs() const {
  std::vector<double> x(A.size);
  for (GlobalIndex i = 0; i < A.size; ++i) x[i] = is_fixed[i] ? 0 : std::sin(i + 1);
  return A.times(x);
}

System WhitneyModel::share() const {
  System system = A.share(rhs());
  system.gradient = gradient.share();
  if (curl) system.curl = curl->share();
  const RowRange own = system.gradient->owned_columns;
  system.coordinates = {own.size(), 3, {}};
  for (int d = 0; d < 3; ++d) {
    for (GlobalIndex v = own.begin; v < own.end; ++v)
      system.coordinates.values.push_back(vertices[v][d]);
  }
  return system;
}

WhitneyModel curl_curl(const Mesh& mesh, const Medium& medium) {
  const Topology topology(mesh);
  return assemble(mesh, topology, topology.edges, local_edges, medium);
}

WhitneyModel grad_div(const Mesh& mesh, const Medium& medium) {
  const Topology topology(mesh);
  WhitneyModel model = assemble(mesh, topology, topology.faces, local_faces, medium);
  Rectangle& curl = model.curl.emplace();
  curl.rows.size = model.A.size;
  curl.columns = model.gradient.rows.size;
  for (const auto& [corners, face] : topology.faces) {
    double sign = -1;
    for (const Corners& side : Topology::sides_of(corners))
      curl.rows.add(face.number, topology.edges.at(side).number, sign = -sign);
  }
  return model;
}

}  // namespace plinthos::test
