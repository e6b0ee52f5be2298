#include "preparation/de_rham_import.hpp"

#include "coarsening/near_nullspace.hpp"
#include "exec/primitives.hpp"
#include "sparse/import.hpp"
#include "sparse/product.hpp"

namespace plinthos::PLINTHOS_BACKEND {
namespace {

/// Entries that should cancel may differ by this share, as when they were computed or printed.
constexpr double cancellation_tolerance = 1e-10;

constexpr int most_dimensions = 3;

/// What a message says of the gradient or the curl.
struct Derivative {
  const char* name;
  const char* rows;         ///< what it has a row for
  bool has_rows_of_matrix;  ///< so that the caller's ids of the matrix name them
};

/// Collective: throws for the first row i of M with is_bad(i).
template <class IsBad>
void refuse_rows(const Exec& exec, const Matrix& M, Derivative what, const char* fault,
                 const IsBad& is_bad) {
  const Size bad = find_first(exec, M.rows, is_bad);
  const GlobalIndex row = M.partition.first() + bad;
  if (bad >= 0 && what.has_rows_of_matrix)
    throw InputError({ErrorObject::matrix, row}, text("{row} of ", what.name, ' ', fault));
  if (bad >= 0) throw InputError(text("row ", row, " (counted from 0) of ", what.name, ' ', fault));
  M.comm().checkpoint();
}

/// A sorted copy without the zeros, for a matrix whose rows are short.
Matrix sorted_nonzeros(const Exec& exec, const Matrix& M) {
  const CsrView m = M.view();
  Csr copy{M.rows, M.column_count, 1, 1, Array<Index>(exec, Size{M.rows} + 1), {}, {}};
  Index* offsets = copy.offsets.data();
  for_each(exec, "count", M.rows, [=] PLINTHOS_DEVICE(Index i) {
    Index count = 0;
    for (Index k = m.begin(i); k < m.end(i); ++k) count += m.values[k] != 0 ? 1 : 0;
    offsets[i] = count;
  });
  copy.columns = Array<Index>(exec, counts_to_offsets(exec, copy.offsets));
  copy.values = Array<double>(exec, copy.entries());
  for_each(
      exec, "sort short rows", M.rows,
      [=, columns = copy.columns.data(), values = copy.values.data()] PLINTHOS_DEVICE(Index i) {
        Index end = offsets[i];
        for (Index k = m.begin(i); k < m.end(i); ++k) {
          if (m.values[k] == 0) continue;
          Index place = end++;
          for (; place > offsets[i] && columns[place - 1] > m.columns[k]; --place) {
            columns[place] = columns[place - 1];
            values[place] = values[place - 1];
          }
          columns[place] = m.columns[k];
          values[place] = m.values[k];
        }
      });
  return M.with(std::move(copy));
}

Matrix import_derivative(const Exec& exec, const Communicator& comm,
                         const std::optional<RectangleInput>& input, Index rows, Derivative what) {
  if (comm.any(!input)) throw InputError(text(what.name, " is missing on some ranks"));
  if (input->matrix.rows != rows || input->matrix.block_size != 1 || input->owned_columns < 0) {
    throw InputError(text(what.name, " must have a row of scalars for each ", what.rows, ": ", rows,
                          " here, not ", input->matrix.rows));
  }
  Matrix M = sorted_nonzeros(
      exec, import_matrix(exec, comm, input->matrix, input->owned_columns, what.name));
  refuse_rows(exec, M, what, "has a NaN, an infinity or a repeated column",
              [m = M.view()] PLINTHOS_DEVICE(Size row) {
                const auto i = static_cast<Index>(row);
                bool is_bad = false;
                for (Index k = m.begin(i); k < m.end(i); ++k) {
                  is_bad = is_bad || !std::isfinite(m.values[k]) ||
                           (k > m.begin(i) && m.columns[k] == m.columns[k - 1]);
                }
                return is_bad;
              });
  if (!comm.any(M.entries() > 0) && M.partition.total() > 0)
    throw InputError(text(what.name, " is zero"));
  return M;
}

/// A row may have lost entries, to boundary vertices that were taken out.
void check_gradient(const Exec& exec, const Matrix& G, Derivative what) {
  refuse_rows(exec, G, what,
              "cannot be an edge's, which has -1 and 1 for its two vertices, and nothing else",
              [g = G.view()] PLINTHOS_DEVICE(Size row) {
                const auto e = static_cast<Index>(row);
                if (g.length(e) != 2) return g.length(e) > 2;
                const double* ends = g.block(g.begin(e));
                return fabs(ends[0] + ends[1]) > cancellation_tolerance * fabs(ends[0]);
              });
}

/// G·X. An edge that has lost a vertex has no known direction, and gets zero.
Array<double> tangents_of(const Exec& exec, const Matrix& G, const Array<double>& points,
                          int dimension) {
  Array<double> tangents(exec, Size{G.rows} * dimension);
  for_each(exec, "tangents", G.rows,
           [=, g = G.view(), x = points.data(), to = tangents.data()] PLINTHOS_DEVICE(Index e) {
             const Index k = g.begin(e);
             for (int d = 0; d < dimension; ++d) {
               to[Size{e} * dimension + d] =
                   g.length(e) < 2 ? 0
                                   : g.values[k] * (x[Size{g.columns[k]} * dimension + d] -
                                                    x[Size{g.columns[k + 1]} * dimension + d]);
             }
           });
  return tangents;
}

/// By Stokes's theorem, ½·C·(c × t), where c is an edge's midpoint and t its tangent. Any other
/// point of the edge gives the same product.
Array<double> area_vectors(const Exec& exec, const Matrix& C, const Entities& edges,
                           const Array<double>& points) {
  Array<double> moments(exec, edges.vectors.size());
  for_each(exec, "edge moments", edges.vertices.rows,
           [g = edges.vertices.view(), x = points.data(), tangents = edges.vectors.data(),
            to = moments.data()] PLINTHOS_DEVICE(Index e) {
             const double* t = tangents + Size{e} * 3;
             const double* c = g.length(e) > 0 ? x + Size{g.columns[g.begin(e)]} * 3 : t;
             for (int d = 0; d < 3; ++d)
               to[Size{e} * 3 + d] =
                   c[(d + 1) % 3] * t[(d + 2) % 3] - c[(d + 2) % 3] * t[(d + 1) % 3];
           });
  const Array<double> extended = extend(exec, *C.halo, moments, 3);
  Array<double> areas(exec, Size{C.rows} * 3);
  for_each(exec, "area vectors", areas.size(),
           [c = C.view(), m = extended.data(), to = areas.data()] PLINTHOS_DEVICE(Size item) {
             const auto f = static_cast<Index>(item / 3);
             double sum = 0;
             for (Index k = c.begin(f); k < c.end(f); ++k)
               sum += c.values[k] * m[Size{c.columns[k]} * 3 + item % 3];
             to[item] = sum / 2;
           });
  return areas;
}

/// C·G, which is zero, on the pattern of each face's corners.
Matrix corners_of(const Exec& exec, const Matrix& C, const Matrix& G, Derivative what) {
  Matrix corners = multiply(exec, C, G);
  refuse_rows(exec, corners, what,
              "times the gradient is not zero: a face's edges must form a loop, with signs that "
              "follow the gradient's",
              [c = C.view(), product = corners.view()] PLINTHOS_DEVICE(Size row) {
                const auto f = static_cast<Index>(row);
                double sum = 0;
                for (Index k = product.begin(f); k < product.end(f); ++k)
                  sum += fabs(product.values[k]);
                return sum > 0 && sum > cancellation_tolerance * fabs(c.values[c.begin(f)]);
              });
  return corners;
}

}  // namespace

std::shared_ptr<const DeRham> import_de_rham(const Exec& exec, const Matrix& A,
                                             const NearNullspaceInput& input) {
  const Communicator& comm = A.comm();
  if (!comm.any(input.gradient || input.curl)) return nullptr;
  if (A.height > 1) throw InputError("a discrete gradient or curl needs a matrix of scalars");
  if (!comm.any(input.gradient.has_value()))
    throw InputError("the curl (D1, --curl) needs the gradient too (D0, --gradient)");

  const auto complex = std::make_shared<DeRham>();
  const bool has_faces = comm.any(input.curl.has_value());
  const Derivative curl{"the curl", "unknown", true};
  if (has_faces) complex->faces = {import_derivative(exec, comm, input.curl, A.rows, curl), {}};
  const Derivative gradient{"the gradient", has_faces ? "column of the curl" : "unknown",
                            !has_faces};
  Entities& edges = complex->edges;
  edges.vertices = import_derivative(exec, comm, input.gradient,
                                     has_faces ? input.curl->owned_columns : A.rows, gradient);
  const Matrix& G = edges.vertices;
  check_gradient(exec, G, gradient);

  if (!comm.any(input.coordinates.columns > 0)) {
    // RefMaxwell's near-nullspace is the constant fields, and so the tangents themselves.
    if (has_faces || !comm.any(input.modes.columns > 0))
      throw InputError("the gradient needs the vertices' coordinates (Coordinates, --coordinates)");
    edges.dimension = input.modes.columns;
    edges.vectors = by_rows(exec, comm, input.modes, G.rows, G.partition.first(), most_dimensions,
                            ErrorObject::near_nullspace);
    return complex;
  }
  const Partition& vertices = G.halo->partition();
  if (input.coordinates.rows != vertices.owned()) {
    throw InputError(text("the coordinates must have a row for each column of the gradient: ",
                          vertices.owned(), " here, not ", input.coordinates.rows));
  }
  edges.dimension = input.coordinates.columns;
  const Array<double> owned_points =
      by_rows(exec, comm, input.coordinates, vertices.owned(), vertices.first(), most_dimensions,
              ErrorObject::coordinates);
  const Array<double> points = extend(exec, *G.halo, owned_points, edges.dimension);
  edges.vectors = tangents_of(exec, G, points, edges.dimension);
  if (!has_faces) return complex;

  if (edges.dimension != 3)
    throw InputError(text("the curl needs coordinates with 3 columns, not ", edges.dimension));
  const Matrix& C = complex->faces->curl;
  complex->faces->entities = {corners_of(exec, C, G, curl), area_vectors(exec, C, edges, points),
                              3};
  return complex;
}

}  // namespace plinthos::PLINTHOS_BACKEND
