#include "support/elements.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace plinthos::test {
namespace {

using Lattice = std::array<int, 3>;

Point operator-(const Point& a, const Point& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

void add_scaled(Point& to, double factor, const Point& x) {
  for (int axis = 0; axis < 3; ++axis) to[axis] += factor * x[axis];
}

int degree_of(Element element) {
  return element == Element::p1 || element == Element::q1 ? 1 : 2;
}

/// A basis function's value and gradient at one point.
struct Shape {
  double value = 1;
  Point gradient{};

  void multiply(double factor, const Point& its_gradient) {
    for (double& slope : gradient) slope *= factor;
    add_scaled(gradient, value, its_gradient);
    value *= factor;
  }
};

/// An element within the unit cube: the cube itself, or its tetrahedron whose points have
/// x[axes[0]] ≥ x[axes[1]] ≥ x[axes[2]].
struct Cell {
  bool is_cube;
  Lattice axes;

  /// The affine functions that vanish on its faces. Each node's shape is a product of their shifts.
  std::vector<Shape> faces(const Point& x) const {
    std::vector<Shape> all;
    Shape before;
    for (const int axis : axes) {
      Shape own{x[axis], {}};
      own.gradient[axis] = 1;
      all.push_back({before.value - own.value, before.gradient - own.gradient});
      if (is_cube || axis == axes[2]) all.push_back(own);
      if (!is_cube) before = own;
    }
    return all;
  }

  std::vector<Point> nodes(int degree) const {
    std::vector<Point> all;
    for (int k = 0; k < std::pow(degree + 1, 3); ++k) {
      const Lattice steps{k % (degree + 1), k / (degree + 1) % (degree + 1),
                          k / (degree + 1) / (degree + 1)};
      if (is_cube || (steps[axes[0]] >= steps[axes[1]] && steps[axes[1]] >= steps[axes[2]]))
        all.push_back({1.0 * steps[0] / degree, 1.0 * steps[1] / degree, 1.0 * steps[2] / degree});
    }
    return all;
  }

  Shape shape(int degree, const Point& node, const Point& x) const {
    const std::vector<Shape> at_node = faces(node);
    const std::vector<Shape> here = faces(x);
    Shape product;
    for (std::size_t f = 0; f < here.size(); ++f) {
      const double height = degree * at_node[f].value;
      for (int m = 0; m < height; ++m) {
        Point gradient{};
        add_scaled(gradient, degree / (height - m), here[f].gradient);
        product.multiply((degree * here[f].value - m) / (height - m), gradient);
      }
    }
    return product;
  }
};

/// Gauss's three points on [0, 1], and their weights.
const std::array<std::pair<double, double>, 3> gauss{
    {{0.5 - std::sqrt(0.15), 5.0 / 18}, {0.5, 8.0 / 18}, {0.5 + std::sqrt(0.15), 5.0 / 18}}};

/// A cell of the mesh.
struct Placed : Cell {
  const Mesh& mesh;
  Lattice corner;

  Point in_box(const Point& x) const {
    return {(corner[0] + x[0]) / mesh.cells[0], (corner[1] + x[1]) / mesh.cells[1],
            (corner[2] + x[2]) / mesh.cells[2]};
  }

  Point position(const Point& x) const {
    Point sum{};
    for (const Point& vertex : nodes(1))
      add_scaled(sum, shape(1, vertex, x).value, mesh.place(in_box(vertex)));
    return sum;
  }

  /// The shapes at x with their gradients in space, and the determinant of the map there.
  std::pair<std::vector<Shape>, double> shapes(const Point& x) const {
    std::array<Point, 3> tangents{};
    for (const Point& vertex : nodes(1)) {
      const Point slopes = shape(1, vertex, x).gradient;
      for (int a = 0; a < 3; ++a) add_scaled(tangents[a], slopes[a], mesh.place(in_box(vertex)));
    }
    const double determinant = dot(tangents[0], cross(tangents[1], tangents[2]));
    std::vector<Shape> all;
    for (const Point& node : nodes(degree_of(mesh.element))) {
      const Shape plain = shape(degree_of(mesh.element), node, x);
      Point& gradient = all.emplace_back(Shape{plain.value, {}}).gradient;
      for (int a = 0; a < 3; ++a) {
        add_scaled(gradient, plain.gradient[a] / determinant,
                   cross(tangents[(a + 1) % 3], tangents[(a + 2) % 3]));
      }
    }
    return {all, determinant};
  }
};

std::vector<Placed> cells_of(const Mesh& mesh) {
  const bool is_cube = mesh.element == Element::q1 || mesh.element == Element::q2;
  const auto [nx, ny, nz] = mesh.cells;
  std::vector<Placed> all;
  for (int k = 0; k < nx * ny * nz; ++k) {
    Lattice axes{0, 1, 2};
    do {
      all.push_back({{is_cube, axes}, mesh, {k % nx, k / nx % ny, k / nx / ny}});
    } while (!is_cube && std::next_permutation(axes.begin(), axes.end()));
  }
  return all;
}

/// The integrand between component r of one shape and component c of another.
using Form = std::function<double(const Shape&, int r, const Shape&, int c)>;

std::vector<double> element_matrix(const Placed& cell, int size, const Form& form) {
  const std::size_t n = size * cell.nodes(degree_of(cell.mesh.element)).size();
  std::vector<double> matrix(n * n);
  for (int q = 0; q < 27; ++q) {
    const auto [u, wu] = gauss[q % 3];
    const auto [v, wv] = gauss[q / 3 % 3];
    const auto [w, ww] = gauss[q / 9];
    Point x{};
    x[cell.axes[0]] = u;
    x[cell.axes[1]] = cell.is_cube ? v : u * v;
    x[cell.axes[2]] = cell.is_cube ? w : u * v * w;
    const auto [shapes, determinant] = cell.shapes(x);
    const double weight = wu * wv * ww * determinant * (cell.is_cube ? 1 : u * u * v);
    for (std::size_t e = 0; e < n * n; ++e) {
      matrix[e] += weight * form(shapes[e / n / size], static_cast<int>(e / n % size),
                                 shapes[e % n / size], static_cast<int>(e % n % size));
    }
  }
  return matrix;
}

Assembly assemble(const Mesh& mesh, int size, const Form& form) {
  const int degree = degree_of(mesh.element);
  const Lattice sides{degree * mesh.cells[0] + 1, degree * mesh.cells[1] + 1,
                      degree * mesh.cells[2] + 1};
  Assembly assembly;
  assembly.node_size = size;
  assembly.points.resize(Size{sides[0]} * sides[1] * sides[2]);
  assembly.reference = assembly.points;
  assembly.size = size * static_cast<Size>(assembly.points.size());
  std::vector<std::map<GlobalIndex, double>> rows(assembly.size);
  for (const Placed& cell : cells_of(mesh)) {
    std::vector<GlobalIndex> unknowns;
    for (const Point& x : cell.nodes(degree)) {
      GlobalIndex node = 0;
      for (int a = 2; a >= 0; --a)
        node = node * sides[a] + std::lround(degree * (cell.corner[a] + x[a]));
      assembly.points[node] = cell.position(x);
      assembly.reference[node] = cell.in_box(x);
      for (int c = 0; c < size; ++c) unknowns.push_back(node * size + c);
    }
    const std::vector<double> matrix = element_matrix(cell, size, form);
    for (std::size_t e = 0; e < matrix.size(); ++e)
      rows[unknowns[e / unknowns.size()]][unknowns[e % unknowns.size()]] += matrix[e];
  }
  for (GlobalIndex i = 0; i < assembly.size; ++i) {
    for (const auto& [j, value] : rows[i]) assembly.add(i, j, value);
  }
  return assembly;
}

/// One tetrahedron's side of a face.
struct Side {
  const Placed* cell;
  GlobalIndex first_unknown;
  std::vector<Point> corners;  ///< in the order that both sides share
};

/// Adds ∫ τ·[u]·[v] − {∂u/∂n}·[v] − [u]·{∂v/∂n} over the face.
void add_face(Model& model, const std::vector<Side>& sides) {
  const Placed& first = *sides.front().cell;
  const std::vector<Point>& corners = sides.front().corners;
  const Point origin = first.position(corners[0]);
  const Point normal =
      cross(first.position(corners[1]) - origin, first.position(corners[2]) - origin);
  Point centre{};
  for (const Point& vertex : first.nodes(1)) add_scaled(centre, 0.25, vertex);
  const double twice_area = std::sqrt(dot(normal, normal));
  const double outward = dot(normal, origin - first.position(centre)) > 0 ? 1 : -1;
  const int degree = degree_of(first.mesh.element);
  const auto count = static_cast<double>(sides.size());
  const double penalty =
      5.0 * (degree + 1) * (degree + 3) * twice_area / first.shapes(centre).second / count;
  std::map<std::pair<GlobalIndex, GlobalIndex>, double> sums;
  for (int q = 0; q < 9; ++q) {
    const auto [u, wu] = gauss[q % 3];
    const auto [v, wv] = gauss[q / 3];
    std::vector<std::tuple<GlobalIndex, double, double>> traces;  // unknown, jump and flux
    for (const Side& side : sides) {
      Point x = side.corners[0];
      add_scaled(x, u, side.corners[1] - side.corners[0]);
      add_scaled(x, u * v, side.corners[2] - side.corners[1]);
      GlobalIndex unknown = side.first_unknown;
      for (const Shape& shape : side.cell->shapes(x).first) {
        traces.emplace_back(unknown++, &side == &sides.front() ? shape.value : -shape.value,
                            outward * dot(shape.gradient, normal) / twice_area / count);
      }
    }
    for (const auto& [i, jump, flux] : traces) {
      for (const auto& [j, other_jump, other_flux] : traces) {
        sums[{i, j}] += wu * wv * u * twice_area *
                        (penalty * jump * other_jump - flux * other_jump - jump * other_flux);
      }
    }
  }
  for (const auto& [place, value] : sums) model.add(place.first, place.second, value);
}

double gradients(const Shape& a, int /*r*/, const Shape& b, int /*c*/) {
  return dot(a.gradient, b.gradient);
}

}  // namespace

std::vector<bool> Assembly::on_side(int axis) const {
  std::vector<bool> marks(size);
  for (GlobalIndex i = 0; i < size; ++i) marks[i] = reference[i / node_size][axis] == 0;
  return marks;
}

void Assembly::add_coordinates(System& system) const {
  const Size nodes = system.matrix.rows() / node_size;
  const GlobalIndex first = system.matrix.first_row / node_size;
  system.coordinates = {nodes, 3, HostArray<double>(3 * nodes)};
  for (Size k = 0; k < 3 * nodes; ++k)
    system.coordinates.values[k] = points[first + k % nodes][k / nodes];
}

System Assembly::with_coordinates(const std::vector<double>& b) const {
  System system = share(b);
  if (node_size == 3) add_coordinates(system);
  return system;
}

Assembly diffusion(const Mesh& mesh, double squared_wavenumber) {
  return assemble(mesh, 1, [=](const Shape& a, int r, const Shape& b, int c) {
    return gradients(a, r, b, c) - squared_wavenumber * a.value * b.value;
  });
}

Assembly elasticity(const Mesh& mesh, double poisson_ratio) {
  const double lambda = 2 * poisson_ratio / (1 - 2 * poisson_ratio);
  return assemble(mesh, 3, [=](const Shape& a, int r, const Shape& b, int c) {
    return lambda * a.gradient[r] * b.gradient[c] + a.gradient[c] * b.gradient[r] +
           (r == c ? gradients(a, r, b, c) : 0);
  });
}

Model discontinuous_diffusion(const Mesh& mesh) {
  const std::vector<Placed> cells = cells_of(mesh);
  Model model;
  std::map<std::vector<Point>, std::vector<Side>> faces;
  for (const Placed& cell : cells) {
    const std::vector<double> matrix = element_matrix(cell, 1, gradients);
    const auto n = static_cast<Size>(cell.nodes(degree_of(mesh.element)).size());
    for (Size e = 0; e < n * n; ++e) model.add(model.size + e / n, model.size + e % n, matrix[e]);
    for (int opposite = 0; opposite < 4; ++opposite) {
      std::vector<Point> corners = cell.nodes(1);
      corners.erase(corners.begin() + opposite);
      std::vector<Point> key = corners;
      for (Point& corner : key) corner = cell.in_box(corner);
      faces[key].push_back({&cell, model.size, corners});
    }
    model.size += n;
  }
  for (const auto& [key, sides] : faces) add_face(model, sides);
  return model;
}

std::function<Point(Point)> jitter(int n) {
  return [=](Point x) {
    const Point at = x;
    for (int a = 0; a < 3; ++a) {
      const double random = std::sin(1e4 * (at[0] + 1.7 * at[1] + 2.3 * at[2] + a));
      if (at[a] > 0 && at[a] < 1) x[a] += 0.15 / n * random;
    }
    return x;
  };
}

void impose(Model& model, std::vector<double>& b, const std::vector<bool>& is_fixed, double value,
            Imposed how, double weight) {
  for (auto& [row, column, entry] : model.entries) {
    const bool lifts = how == Imposed::symmetrically && is_fixed[column];
    if (lifts) b[row] -= entry * value;
    if (lifts || (how != Imposed::by_penalty && is_fixed[row])) entry = 0;
  }
  for (GlobalIndex i = 0; i < model.size; ++i) {
    if (!is_fixed[i]) continue;
    model.add(i, i, weight);
    b[i] = weight * value;
  }
}

Model renumbered(const Model& model, const std::vector<GlobalIndex>& numbers) {
  Model result{*std::max_element(numbers.begin(), numbers.end()) + 1, {}};
  for (const auto& [row, column, value] : model.entries) {
    if (numbers[row] >= 0 && numbers[column] >= 0) result.add(numbers[row], numbers[column], value);
  }
  return result;
}

double relative_error(const std::vector<double>& x, const std::vector<double>& truth) {
  double error = 0;
  double scale = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    error = std::isnan(x[i]) ? HUGE_VAL : std::max(error, std::abs(x[i] - truth[i]));
    scale = std::max(scale, std::abs(truth[i]));
  }
  return error / scale;
}

}  // namespace plinthos::test
