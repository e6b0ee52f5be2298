#include "coarsening/near_nullspace.hpp"

#include "comm/sums.hpp"
#include "exec/primitives.hpp"
#include "sparse/dense.hpp"
#include "sparse/transpose.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

bool is_constant(const Exec& exec, const Matrix& A, const Array<double>& vector) {
  const auto sums = reduce_over_ranks<Sum, 2>(exec, A.comm(), "moments", vector.size(),
                                              [v = vector.data()] PLINTHOS_DEVICE(Size k) {
                                                return Values<2>{{v[k], square(v[k])}};
                                              });
  return square(sums.at[0]) >= (1 - 1e-10) * sums.at[1] * static_cast<double>(A.global_unknowns());
}

/// The upper-triangular factor of each aggregate's modes, by Cholesky-QR; extended.
Array<double> triangular_factors(const Exec& exec, const Matrix& stacked) {
  const Matrix members = transpose(exec, stacked);
  const int count = members.height;
  const int area = count * count;
  Array<double> factors(exec, Size{stacked.halo->extended()} * area);
  double* factor = factors.data();
  for_each(exec, "gram", Size{members.rows} * area,
           [=, m = members.view()] PLINTHOS_DEVICE(Size t) {
             const auto aggregate = static_cast<Index>(t / area);
             const int row = static_cast<int>(t % area) / count * m.width;
             const int column = static_cast<int>(t % area) % count * m.width;
             double sum = 0;
             for (Index k = m.begin(aggregate); k < m.end(aggregate); ++k) {
               for (int r = 0; r < m.width; ++r)
                 sum += m.block(k)[row + r] * m.block(k)[column + r];
             }
             factor[t] = sum;
           });
  for_each(exec, "cholesky", members.rows, [=] PLINTHOS_DEVICE(Index aggregate) {
    double* gram = factor + Size{aggregate} * area;
    cholesky(count, gram, [=](int k) { return 1e-11 * gram[k * count + k]; });
  });
  stacked.halo->update(exec, factor, area);
  return factors;
}

}  // namespace

Array<double> by_rows(const Exec& exec, const Communicator& comm, const ColumnsInput& input,
                      Size rows, GlobalIndex first_row, int most_columns, ErrorObject object) {
  const char* what = to_string(object);
  const int count = input.columns;
  if (count > most_columns || count != comm.reduce(std::int64_t{count}, Reduction::max)) {
    throw InputError(text(what, " must have the same number of columns on every rank, at most ",
                          most_columns, ", not ", count));
  }
  if (input.rows != rows ||
      (rows > 0 && (input.values == nullptr || (count > 1 && input.stride < rows)))) {
    throw InputError(text(what, " must have ", rows, " rows here, not ", input.rows,
                          ": check the block size (number of equations)"));
  }
  const Size stride = input.stride;
  const Array<double> given = reach(exec, input.values, rows > 0 ? (count - 1) * stride + rows : 0);
  Array<double> result(exec, rows * count);
  double* to = result.data();
  for_each(exec, "by rows", result.size(), [=, from = given.data()] PLINTHOS_DEVICE(Size k) {
    to[k] = from[k % count * stride + k / count];
  });
  const Size bad = find_first(exec, result.size(),
                              [=] PLINTHOS_DEVICE(Size k) { return !std::isfinite(to[k]); });
  if (bad >= 0)
    throw InputError({object, first_row + bad / count},
                     text("a NaN or an infinity is in {row} of ", what));
  return result;
}

Modes import_modes(const Exec& exec, const Matrix& A, const ColumnsInput& vectors) {
  Modes modes{vectors.columns,
              by_rows(exec, A.comm(), vectors, A.scalar_rows(), A.partition.first() * A.height,
                      largest_block_size, ErrorObject::near_nullspace)};
  return A.height == 1 && modes.count == 1 && is_constant(exec, A, modes.values) ? Modes{}
                                                                                 : std::move(modes);
}

Points import_points(const Exec& exec, const Matrix& A, const ColumnsInput& coordinates) {
  return {coordinates.columns, by_rows(exec, A.comm(), coordinates, A.rows, A.partition.first(), 3,
                                       ErrorObject::coordinates)};
}

Modes rigid_body_modes(const Exec& exec, const Matrix& A, const Points& points) {
  const int dimension = points.dimension;
  const int size = A.height;
  if (dimension == 1 || (size != dimension && !(size == 6 && dimension == 3))) return {};

  // Rotations about a distant origin would be hard to tell from translations.
  const double* point = points.values.data();
  const auto nodes = static_cast<double>(A.partition.total());
  const auto centre =
      reduce_over_ranks<Sum, 3>(exec, A.comm(), "centre", A.rows, [=] PLINTHOS_DEVICE(Size i) {
        const double* p = point + i * dimension;
        return Values<3>{{p[0] / nodes, p[1] / nodes, dimension == 3 ? p[2] / nodes : 0}};
      });
  const int count = dimension == 2 ? 3 : 6;
  Modes modes{count, Array<double>(exec, A.scalar_rows() * count)};
  for_each(exec, "rigid body modes", A.scalar_rows(),
           [=, values = modes.values.data()] PLINTHOS_DEVICE(Size row) {
             const auto r = static_cast<int>(row % size);
             double* to = values + row * count;
             for (int c = 0; c < count; ++c) to[c] = c == r ? 1 : 0;
             // A rotation about one axis moves a point by (axis × position).
             for (int axis = dimension == 2 ? 2 : 0; axis < 3 && r < dimension; ++axis) {
               if (axis == r) continue;
               const int other = 3 - axis - r;
               const double arm = point[row / size * dimension + other] - centre.at[other];
               to[count - 3 + axis] = axis == (r + 1) % 3 ? arm : -arm;
             }
           });
  return modes;
}

Modes first_modes(const Exec& exec, const Modes& modes, int count) {
  Modes first{count, Array<double>(exec, modes.values.size() / modes.count * count)};
  for_each(
      exec, "first modes", first.values.size(),
      [=, all = modes.count, from = modes.values.data(), to = first.values.data()] PLINTHOS_DEVICE(
          Size k) { to[k] = from[k / count * all + k % count]; });
  return first;
}

Tentative fit_near_nullspace(const Exec& exec, const Matrix& A, const Aggregates& aggregates,
                             const Modes& modes) {
  const int size = A.height;
  const int count = modes.are_given() ? modes.count : size;
  Matrix T = membership(exec, A, aggregates, size, count);
  double* values = T.values.data();
  for_each(exec, "stack modes", A.scalar_rows(),
           [=, t = T.view(), given = modes.values.data()] PLINTHOS_DEVICE(Size row) {
             const auto i = static_cast<Index>(row / size);
             const auto r = static_cast<int>(row % size);
             for (int c = 0; c < count && t.length(i) > 0; ++c) {
               values[(Size{t.begin(i)} * size + r) * count + c] = given != nullptr
                                                                       ? given[row * count + c]
                                                                   : r == c ? 1
                                                                            : 0;
             }
           });
  if (!modes.are_given()) return {std::move(T), {}};

  Array<double> factors = triangular_factors(exec, T);
  for_each(exec, "orthonormalise", Size{T.entries()} * size,
           [=, column = T.columns.data(), factor = factors.data()] PLINTHOS_DEVICE(Size row) {
             divide_by_upper(count, factor + Size{column[row / size]} * count * count,
                             values + row * count);
           });
  return {std::move(T), {count, std::move(factors)}};
}

}  // namespace plinthos::PLINTHOS_BACKEND
