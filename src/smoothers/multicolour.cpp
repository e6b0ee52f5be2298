#include "smoothers/multicolour.hpp"

#include "coarsening/strength.hpp"
#include "method/properties.hpp"
#include "smoothers/colouring.hpp"
#include "sparse/block_diagonal.hpp"
#include "sparse/filter.hpp"
#include "sparse/shape.hpp"
#include "sparse/vectors.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// The owned couplings to colours before (−1) or after (+1) a row's own.
Matrix triangle(const Exec& exec, const Matrix& A, const Index* colour, int direction) {
  return filter(
      exec, A,
      [=, rows = A.rows, column = A.columns.data()] PLINTHOS_DEVICE(Index i, Index k) -> bool {
        return column[k] < rows && (colour[column[k]] - colour[i]) * direction > 0;
      });
}

/// E_i = A_ii − Σ A_ij·E_j⁻¹·A_ji over the earlier colours j, for the listed rows.
template <int B>
Array<double> dilu_blocks(const Exec& exec, const Matrix& A, Extent<B> size,
                          const Array<Index>& rows, const Index* colour, const double* inverses) {
  const int area = size * size;
  Array<double> blocks = zeros<double>(exec, rows.size() * area);
  for_each(exec, "dilu", rows.size(),
           [=, a = A.view(), owned = A.rows, row = rows.data(),
            to = blocks.data()] PLINTHOS_DEVICE(Size t) {
             const Index i = row[t];
             double* block = to + t * area;
             for (Index k = a.begin(i); k < a.end(i) && a.columns[k] < owned; ++k) {
               const Index j = a.columns[k];
               for (int e = 0; e < area && j == i; ++e) block[e] += a.block(k)[e];
               const Index back = colour[j] < colour[i] ? a.find(j, i) : -1;
               if (back < 0) continue;
               for_each_scaled(size, size, a.block(k), inverses + Size{j} * area, a.block(back),
                               [=](int r, int c, double value) { block[r * size + c] -= value; });
             }
           });
  return blocks;
}

Array<double> dilu_inverses(const Exec& exec, const Matrix& A, const Colouring& colouring) {
  const int area = A.area();
  Array<double> inverses(exec, Size{A.rows} * area);
  for (const Array<Index>& rows : colouring.rows) {
    Array<double> blocks;
    with_shape(
        [&](auto size) {
          blocks = dilu_blocks(exec, A, size, rows, colouring.of_row.data(), inverses.data());
        },
        SquareShapes{}, A.height);
    blocks = invert_blocks(exec, blocks, A.height);
    for_each(exec, "scatter blocks", blocks.size(),
             [=, row = rows.data(), from = blocks.data(), to = inverses.data()] PLINTHOS_DEVICE(
                 Size t) { to[Size{row[t / area]} * area + t % area] = from[t]; });
  }
  return inverses;
}

/// Couplings to other ranks get only a Jacobi step, which may diverge. So each block of E grows by
/// half of their size, relative to the diagonal block's.
void allow_for_ghosts(const Exec& exec, const Matrix& A, Array<double>& inverses) {
  if (A.halo->ghost_count() == 0) return;
  const Matrix norms = block_norms(exec, A);
  for_each(exec, "allow for ghosts", A.rows,
           [n = norms.view(), owned = A.rows, area = A.area(),
            to = inverses.data()] PLINTHOS_DEVICE(Index i) {
             double own = 0;
             double outside = 0;
             for (Index k = n.begin(i); k < n.end(i); ++k) {
               own += n.columns[k] == i ? n.values[k] : 0;
               outside += n.columns[k] >= owned ? n.values[k] : 0;
             }
             for (int e = 0; e < area; ++e) to[Size{i} * area + e] /= 1 + ratio(outside, 2 * own);
           });
}

class Multicolour : public Preconditioner {
 public:
  Multicolour(const Exec& exec, const Relaxation& method, const ScaledSystem& system)
      : exec_(exec),
        A_(system.A),
        method_(method),
        colouring_(colour_rows(exec, system.problem.A)),
        step_(exec, system.problem.A.scalar_rows(), system.has_double_vectors) {
    const Matrix& A = system.problem.A;
    const Scaling& scaling = system.scaling;
    const int size = A.height;
    Array<double> inverses = method.type == RelaxationType::dilu
                                 ? dilu_inverses(exec, A, colouring_)
                                 : invert_blocks(exec, diagonal_blocks(exec, A), size);
    allow_for_ghosts(exec, A, inverses);
    const Array<double> left = multiply_blocks(exec, scaling.right_inverse, inverses, size);
    scaled_inverses_ = multiply_blocks(exec, left, scaling.left_inverse, size);
    const auto packed_triangle = [&](int direction) {
      return pack_row_groups(exec, triangle(exec, A, colouring_.of_row.data(), direction),
                             A_.storage, {&left, &scaling.right}, colouring_.rows);
    };
    if (method.type != RelaxationType::backward_gauss_seidel) lower_ = packed_triangle(-1);
    if (method.type != RelaxationType::forward_gauss_seidel) upper_ = packed_triangle(1);
    traits_.name = name_of(method);
  }

  void improve(ConstVector b, Iterate& iterate) override {
    const Vector step = step_.view();
    const Update subtract{-1, 1, step};
    for (int sweep = 0; sweep < method_.sweeps; ++sweep) {
      apply_blocks(exec_, scaled_inverses_, A_.height, 1, iterate.residual(exec_, A_, b), step);
      for (std::size_t c = 1; c < lower_.size(); ++c) apply(exec_, lower_[c], step, step, subtract);
      for (std::size_t c = upper_.size(); c > 1; --c)
        apply(exec_, upper_[c - 2], step, step, subtract);
      combine(exec_, step_.size(), iterate.x, method_.damping, step, 1, iterate.so_far());
      iterate.is_zero = false;
    }
  }

 private:
  const Exec& exec_;
  const PackedMatrix& A_;
  Relaxation method_;
  Colouring colouring_;
  WorkVector step_;
  Array<double> scaled_inverses_;
  std::vector<PackedMatrix> lower_;  ///< E⁻¹L, scaled, for each colour
  std::vector<PackedMatrix> upper_;
};

}  // namespace

std::unique_ptr<Preconditioner> make_multicolour(const Exec& exec, const Relaxation& method,
                                                 const ScaledSystem& system) {
  return std::make_unique<Multicolour>(exec, method, system);
}

}  // namespace plinthos::PLINTHOS_BACKEND
