// The engine's matrices as dense ones, whole on every rank, to check them by plain loops.
#pragma once

#include <algorithm>
#include <cmath>

#include "sparse/import.hpp"
#include "sparse/regroup.hpp"
#include "support/models.hpp"
#include "support/support.hpp"

namespace plinthos::PLINTHOS_BACKEND {

struct Dense {
  Size rows = 0;
  Size columns = 0;
  std::vector<double> values = std::vector<double>(rows * columns);

  double& operator()(Size i, Size j) { return values[i * columns + j]; }
  double operator()(Size i, Size j) const { return values[i * columns + j]; }

  Dense operator*(const Dense& right) const {
    Dense product{rows, right.columns};
    for (Size i = 0; i < rows; ++i) {
      for (Size k = 0; k < columns; ++k) {
        for (Size j = 0; (*this)(i, k) != 0 && j < right.columns; ++j)
          product(i, j) += (*this)(i, k) * right(k, j);
      }
    }
    return product;
  }

  Dense transposed() const {
    Dense result{columns, rows};
    for (Size e = 0; e < rows * columns; ++e) result(e % columns, e / columns) = values[e];
    return result;
  }
};

/// The largest difference, over the largest entry of the truth.
inline double difference(const Dense& found, const Dense& truth) {
  if (found.rows != truth.rows || found.columns != truth.columns) return INFINITY;
  double error = 0;
  double scale = 0;
  for (std::size_t e = 0; e < truth.values.size(); ++e) {
    error = Largest::combine(error, std::abs(found.values[e] - truth.values[e]));
    scale = std::max(scale, std::abs(truth.values[e]));
  }
  return ratio(error, scale);
}

class EngineTest : public testing::Test {
 protected:
  /// In blocks of the model's nodes.
  Matrix matrix_of(const test::Model& model) {
    const System system = model.share();
    return regroup(exec, import_matrix(exec, comm, system.matrix.input()), model.node_size);
  }

  Matrix matrix_of(const System& system) {
    return regroup(exec, import_matrix(exec, comm, system.matrix.input()), 1);
  }

  /// Also checks that the columns of each row ascend.
  Dense dense(const Matrix& A) {
    const auto offsets = download(exec, A.offsets);
    const auto columns = download(exec, A.columns);
    const auto values = download(exec, A.values);
    const auto ghosts = download(exec, A.halo->ghosts());
    Numbering global = A.halo->numbering();
    global.ghosts = ghosts.data();
    Dense mine{A.scalar_rows(), A.halo->partition().total() * A.width};
    for (Index i = 0; i < A.rows; ++i) {
      for (Size k = offsets[i]; k < offsets[i + 1]; ++k) {
        EXPECT_TRUE(k == offsets[i] || columns[k - 1] < columns[k]);
        for (int e = 0; e < A.area(); ++e)
          mine(i * A.height + e / A.width, global(columns[k]) * A.width + e % A.width) =
              values[k * A.area() + e];
      }
    }
    return {A.global_unknowns(), mine.columns, comm.all_gather(mine.values)};
  }

  /// Of this rank's rows, `columns` values each.
  Dense dense(const Array<double>& values, Size rows, Size columns = 1) {
    std::vector<double> all = comm.all_gather(download(exec, values.data(), rows * columns));
    return {static_cast<Size>(all.size()) / columns, columns, all};
  }

  Communicator comm{MPI_COMM_WORLD};
  Exec exec;
  std::mt19937 random{7};
};

}  // namespace plinthos::PLINTHOS_BACKEND
