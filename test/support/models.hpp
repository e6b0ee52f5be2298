// Small matrices that every rank builds whole, and solves that are checked without the engine.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "solver/engine.hpp"
#include "sparse/host_matrix.hpp"

namespace plinthos::test {

int rank();
int ranks();
/// The parts of all ranks, end to end.
std::vector<double> whole(const double* part, Size size);

/// A square matrix of scalars. Entries keep their order, and repeats add up.
struct Model {
  struct Entry {
    GlobalIndex row;
    GlobalIndex column;
    double value;
  };
  GlobalIndex size = 0;
  std::vector<Entry> entries;
  int node_size = 1;  ///< ranks get whole nodes

  void add(GlobalIndex row, GlobalIndex column, double value) {
    entries.push_back({row, column, value});
  }
  /// A spring between two unknowns.
  void link(GlobalIndex i, GlobalIndex j, double weight);
  /// Puts another matrix below and to the right of this one.
  void append(const Model& other);
  void transform(const std::function<double(const Entry&)>& value);
  std::vector<double> times(const std::vector<double>& x) const;

  /// This rank's rows, with b = A·(sin 1, sin 2, …).
  System share() const;
  System share(const std::vector<double>& b) const;
  System share(const std::vector<double>& b, RowRange rows) const;
};

enum class Boundary { dirichlet, neumann };

/// The Laplacian on a grid with the given sides, whose axis a has the weight weights[a], or 1.
Model laplacian(const std::vector<int>& sides, Boundary boundary = Boundary::dirichlet,
                const std::vector<double>& weights = {});

/// Staggered Stokes flow in a closed square of n² cells: all velocities, then all pressures. The
/// pressure rows are times `sign`, and have `stabilisation` times a Laplacian taken off first.
Model stokes(int n, double sign = 1, double stabilisation = 0);

/// The tridiagonal matrix (−1, 0.01, 1).
Model skew_chain(int size);

/// Nodes with `links` random neighbours each, coupled by random blocks that the diagonal just
/// dominates.
Model random_blocks(std::mt19937& random, int nodes, int block_size, int links, bool is_symmetric);

std::vector<double> random_vector(std::mt19937& random, Size size);

/// This rank's part of a problem of the gallery.
System from_gallery(const std::string& spec);

struct Outcome {
  SetupReport setup;
  SolveReport report;
  std::vector<double> x;  ///< this rank's part
  double residual = 0;    ///< relative to b, recomputed here
};

/// On all ranks and the back end under test.
std::unique_ptr<Engine> make_engine();
double relative_residual(const System& system, const std::vector<double>& x);
/// With the engine's matrix and preconditioner as they are, from the guess, or from zero.
Outcome solve_again(Engine& engine, const System& system, const KrylovOptions& options = {},
                    std::vector<double> guess = {});
Outcome solve(Engine& engine, const System& system, const Options& options = {});
Outcome solve(const System& system, const Options& options = {});

Options with_block_size(int size);
/// For a test of a named method, which no other must rescue.
Options without_fallback(Options options = {});

/// Success if the solve says that it converged, truly did, and took at most so many iterations.
testing::AssertionResult is_solved(const Outcome& outcome, int most_iterations = 1000);

}  // namespace plinthos::test
