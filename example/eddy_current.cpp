// A current loop is switched on above a conducting plate. Implicit Euler steps, which grow longer,
// solve σ·∂a/∂t + curl curl a = j for the vector potential a on the edges of a grid.
#include <Teuchos_XMLParameterListCoreHelpers.hpp>

#include <array>

#include "common.hpp"

using Matrix = Tpetra::CrsMatrix<double>;

constexpr GO n = 16;  // vertices along each axis
constexpr double h = 1.0 / (n - 1);

struct Vertex {
  std::array<GO, 3> at;

  GO id() const { return at[0] + n * (at[1] + n * at[2]); }
  Vertex next(int axis) const {
    Vertex neighbour = *this;
    ++neighbour.at[axis];
    return neighbour;
  }
  bool has_edge(int axis) const { return at[axis] + 1 < n; }
  /// The id of the edge from here along the axis.
  GO edge(int axis) const { return 3 * id() + axis; }
};

Vertex vertex_of(GO id) {
  return {{id % n, id / n % n, id / n / n}};
}

/// Each rank has some vertices, and the edges that start there.
struct Grid {
  RCP<const Map> vertices = rcp(new Map(n * n * n, 0, Tpetra::getDefaultComm()));
  Teuchos::Array<GO> edge_ids;
  RCP<const Map> edges;

  Grid() {
    for (GO id = vertices->getMinGlobalIndex(); id <= vertices->getMaxGlobalIndex(); ++id) {
      for (int axis = 0; axis < 3; ++axis) {
        if (vertex_of(id).has_edge(axis)) edge_ids.push_back(vertex_of(id).edge(axis));
      }
    }
    edges = rcp(new Map(3 * n * n * (n - 1), edge_ids(), 0, vertices->getComm()));
  }
};

/// A row for each edge, with −1 at the vertex where it starts and 1 where it ends.
RCP<Matrix> discrete_gradient(const Grid& grid) {
  const auto D0 = rcp(new Matrix(grid.edges, 2));
  for (const GO edge : grid.edge_ids) {
    const Vertex start = vertex_of(edge / 3);
    D0->insertGlobalValues(edge, Teuchos::tuple(start.id(), start.next(edge % 3).id()),
                           Teuchos::tuple(-1.0, 1.0));
  }
  D0->fillComplete(grid.vertices, grid.edges);
  return D0;
}

RCP<MultiVector> vertex_coordinates(const Grid& grid) {
  const auto X = rcp(new MultiVector(grid.vertices, 3));
  for (GO id = grid.vertices->getMinGlobalIndex(); id <= grid.vertices->getMaxGlobalIndex(); ++id) {
    for (int axis = 0; axis < 3; ++axis)
      X->replaceGlobalValue(id, axis, h * vertex_of(id).at[axis]);
  }
  return X;
}

/// Each face adds the square of the circulation around it.
RCP<Matrix> curl_curl(const Grid& grid) {
  const auto K = rcp(new Matrix(grid.edges, 16));
  for (const GO edge : grid.edge_ids) {
    const Vertex corner = vertex_of(edge / 3);
    const int first = edge % 3;
    const int second = (first + 1) % 3;
    if (!corner.has_edge(second)) continue;
    const auto sides = Teuchos::tuple(edge, corner.next(first).edge(second),
                                      corner.next(second).edge(first), corner.edge(second));
    for (int k = 0; k < 4; ++k) {
      const double weight = (k < 2 ? 1 : -1) / h;
      K->insertGlobalValues(sides[k], sides, Teuchos::tuple(weight, weight, -weight, -weight));
    }
  }
  K->fillComplete();
  return K;
}

/// The lumped mass matrix's entry: the plate conducts, and the air hardly does.
double conductance(GO edge) {
  return h * (vertex_of(edge / 3).at[2] < n / 3 ? 100 : 0.01);
}

/// The loop runs around the middle of a horizontal plane.
double current(GO edge) {
  const auto [x, y, z] = vertex_of(edge / 3).at;
  constexpr GO low = n / 4;
  constexpr GO high = n - 1 - low;
  const bool along_x = edge % 3 == 0;
  const GO along = along_x ? x : y;
  const GO across = along_x ? y : x;
  if (z != n / 2 || edge % 3 == 2 || along < low || along >= high) return 0;
  return (along_x ? 1 : -1) * ((across == low ? 1 : 0) - (across == high ? 1 : 0));
}

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard tpetra(&argc, &argv);
  const char* file = file_argument(argc, argv);
  const Grid grid;
  const auto A = curl_curl(grid);
  const auto a = rcp(new MultiVector(grid.edges, 1));
  const auto b = rcp(new MultiVector(grid.edges, 1));
  const auto problem = rcp(new Problem(A, a, b));

  const auto params = Teuchos::getParametersFromXmlFile(file);
  Teuchos::ParameterList& data = params->sublist("Preconditioner").sublist("user data");
  data.set("D0", discrete_gradient(grid));
  data.set("Coordinates", vertex_coordinates(grid));
  const auto solver = Factory().create("Plinthos", params);
  solver->setProblem(problem);

  double last_rate = 0;
  for (int step = 0; step < 6; ++step) {
    // A = K + M/Δt, and b = j + M·a/Δt. Only A's values change, so the solver reuses its setup.
    const double rate = 10.0 / (1 + step);
    A->resumeFill();
    for (const GO edge : grid.edge_ids) {
      const double change = (rate - last_rate) * conductance(edge);
      A->sumIntoGlobalValues(edge, 1, &change, &edge);
      const double last = a->getData(0)[grid.edges->getLocalElement(edge)];
      b->replaceGlobalValue(edge, 0, current(edge) + rate * conductance(edge) * last);
    }
    A->fillComplete();
    last_rate = rate;

    problem->setProblem();
    if (solver->solve() != Belos::Converged) return EXIT_FAILURE;
    if (A->getComm()->getRank() == 0)
      std::cout << "step " << step << ": " << solver->getNumIters() << " iterations, ";
    if (check_residual(*problem) != EXIT_SUCCESS) return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
