#include "support/models.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "exec/threads.hpp"
#include "gallery/gallery.hpp"
#include "support/support.hpp"

namespace plinthos::test {
namespace {

const Communicator& world() {
  static const Communicator comm(MPI_COMM_WORLD);
  return comm;
}

long double norm(const std::vector<double>& x) {
  long double sum = 0;
  for (const long double value : x) sum += value * value;
  return std::sqrt(sum);
}

}  // namespace

int rank() {
  return world().rank();
}

int ranks() {
  return world().size();
}

std::vector<double> whole(const double* part, Size size) {
  return world().all_gather(std::vector<double>(part, part + size));
}

void Model::link(GlobalIndex i, GlobalIndex j, double weight) {
  entries.insert(entries.end(), {{i, i, weight}, {i, j, -weight}, {j, i, -weight}, {j, j, weight}});
}

void Model::append(const Model& other) {
  for (const Entry& entry : other.entries) add(size + entry.row, size + entry.column, entry.value);
  size += other.size;
}

void Model::transform(const std::function<double(const Entry&)>& value) {
  for (Entry& entry : entries) entry.value = value(entry);
}

std::vector<double> Model::times(const std::vector<double>& x) const {
  std::vector<double> y(size);
  for (const Entry& entry : entries) y[entry.row] += entry.value * x[entry.column];
  return y;
}

System Model::share() const {
  std::vector<double> x(size);
  for (GlobalIndex i = 0; i < size; ++i) x[i] = std::sin(i + 1);
  return share(times(x));
}

System Model::share(const std::vector<double>& b) const {
  const RowRange nodes = even_share(size / node_size, rank(), ranks());
  return share(b, {nodes.begin * node_size, nodes.end * node_size});
}

System Model::share(const std::vector<double>& b, RowRange rows) const {
  std::vector<std::vector<Entry>> by_row(rows.size());
  for (const Entry& entry : entries) {
    if (rows.contains(entry.row)) by_row[entry.row - rows.begin].push_back(entry);
  }
  System system;
  HostMatrix& A = system.matrix;
  A.first_row = rows.begin;
  A.global_rows = size;
  for (const auto& row : by_row) {
    for (const Entry& entry : row) {
      A.columns.push_back(entry.column);
      A.values.push_back(entry.value);
    }
    A.offsets.push_back(static_cast<Index>(A.columns.size()));
  }
  system.rhs.assign(b.begin() + rows.begin, b.begin() + rows.end);
  return system;
}

Model laplacian(const std::vector<int>& sides, Boundary boundary,
                const std::vector<double>& weights) {
  Model model{std::accumulate(sides.begin(), sides.end(), GlobalIndex{1}, std::multiplies<>()), {}};
  GlobalIndex stride = 1;
  for (std::size_t axis = 0; axis < sides.size(); stride *= sides[axis++]) {
    const double weight = weights.empty() ? 1 : weights[axis];
    for (GlobalIndex i = 0; i < model.size; ++i) {
      const GlobalIndex position = i / stride % sides[axis];
      const int walls = int{position == 0} + int{position + 1 == sides[axis]};
      if (position > 0) model.link(i, i - stride, weight);
      if (walls > 0 && boundary == Boundary::dirichlet) model.add(i, i, walls * weight);
    }
  }
  return model;
}

Model stokes(int n, double sign, double stabilisation) {
  Model model = laplacian({n - 1, n});
  model.append(laplacian({n, n - 1}));
  const GlobalIndex faces = model.size;
  Model pressure = laplacian({n, n}, Boundary::neumann);
  pressure.transform(
      [&](const Model::Entry& entry) { return -sign * stabilisation * entry.value; });
  if (stabilisation == 0) pressure.entries.clear();
  model.append(pressure);
  for (GlobalIndex face = 0; face < faces; ++face) {
    const bool is_x = face < faces / 2;
    const GlobalIndex behind = faces + (is_x ? face + face / (n - 1) : face - faces / 2);
    for (const auto& [cell, side] : {std::pair{behind, -1.0}, {behind + (is_x ? 1 : n), 1.0}}) {
      model.add(face, cell, side);
      model.add(cell, face, sign * side);
    }
  }
  return model;
}

Model skew_chain(int size) {
  Model model{size, {}};
  for (int i = 0; i < size; ++i) {
    model.add(i, i, 0.01);
    if (i > 0) model.entries.insert(model.entries.end(), {{i, i - 1, -1}, {i - 1, i, 1}});
  }
  return model;
}

Model random_blocks(std::mt19937& random, int nodes, int block_size, int links, bool is_symmetric) {
  Model model{GlobalIndex{nodes} * block_size, {}, block_size};
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (int node = 0; node < nodes; ++node) {
    for (int link = 0; link <= links; ++link) {
      // Mostly near, so that there is something to coarsen.
      const auto reach = static_cast<int>(1 + random() % (random() % 20 == 0 ? nodes : 12));
      const int other = link == 0 ? node : (node + reach) % nodes;
      for (int e = 0; e < block_size * block_size; ++e) {
        const GlobalIndex i = node * block_size + e / block_size;
        const GlobalIndex j = other * block_size + e % block_size;
        const double value =
            e % (block_size + 1) == 0 ? uniform(random) - 1.5 : 0.2 * uniform(random) / block_size;
        if (i == j) continue;
        model.add(i, j, value);
        model.add(j, i, is_symmetric ? value : value * (1 + 0.7 * uniform(random)));
      }
    }
  }
  std::vector<double> sums(model.size, 0.01);
  for (const Model::Entry& entry : model.entries) sums[entry.row] += std::abs(entry.value);
  for (GlobalIndex i = 0; i < model.size; ++i) model.add(i, i, sums[i]);
  return model;
}

std::vector<double> random_vector(std::mt19937& random, Size size) {
  std::vector<double> x(size);
  for (double& value : x) value = std::uniform_real_distribution<double>(-1, 1)(random);
  return x;
}

System from_gallery(const std::string& spec) {
  return gallery::create(spec, rank(), ranks());
}

std::unique_ptr<Engine> make_engine() {
  return Engine::create(MPI_COMM_WORLD, backend());
}

double relative_residual(const System& system, const std::vector<double>& x) {
  const Size size = system.matrix.unknowns();
  const HostMatrix& A = system.matrix;
  const std::vector<double> whole_x = whole(x.data(), size);
  const Size side = A.block_size;
  std::vector<double> r(size);
  for_each_chunk(size, 1 << 16, [&](Size begin, Size end) {
    for (Size row = begin; row < end; ++row) {
      long double sum = system.rhs[row];
      for (Size k = A.offsets[row / side]; k < A.offsets[row / side + 1]; ++k) {
        for (Size c = 0; c < side; ++c) {
          sum -= static_cast<long double>(A.values[(k * side + row % side) * side + c]) *
                 whole_x[A.columns[k] * side + c];
        }
      }
      r[row] = static_cast<double>(sum);
    }
  });
  const long double r_norm = norm(whole(r.data(), size));
  const long double b_norm = norm(whole(system.rhs.data(), size));
  return static_cast<double>(b_norm > 0 ? r_norm / b_norm : r_norm);
}

Outcome solve_again(Engine& engine, const System& system, const KrylovOptions& options,
                    std::vector<double> guess) {
  Outcome outcome;
  outcome.x = std::move(guess);
  outcome.x.resize(system.matrix.unknowns());
  SolveRequest request;
  request.size = system.matrix.unknowns();
  request.b = system.rhs.data();
  request.x = outcome.x.data();
  outcome.report = engine.solve(request, options);
  outcome.setup = engine.setup_report();
  outcome.residual = relative_residual(system, outcome.x);
  return outcome;
}

Outcome solve(Engine& engine, const System& system, const Options& options) {
  engine.set_matrix(system.matrix.input(), options.storage);
  engine.setup(options.preconditioner, system.near_nullspace(), Role::inside_solver);
  return solve_again(engine, system, options.krylov);
}

Outcome solve(const System& system, const Options& options) {
  return solve(*make_engine(), system, options);
}

Options without_fallback(Options options) {
  options.preconditioner.falls_back = false;
  return options;
}

Options with_block_size(int size) {
  Options options;
  options.preconditioner.block_size = size;
  return options;
}

testing::AssertionResult is_solved(const Outcome& outcome, int most_iterations) {
  // This check's own sums have a thousandth of a double's rounding errors.
  if (outcome.report.converged() && outcome.residual <= 1.001e-8 &&
      outcome.report.iterations <= most_iterations) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << text("true residual ", outcome.residual, '\n', outcome.setup, outcome.report);
}

}  // namespace plinthos::test
