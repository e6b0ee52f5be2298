// A program's matrix: its uploads, and the sessions that borrow them.
#pragma once

#include "amgx/row_layout.hpp"
#include "amgx/vector.hpp"

namespace plinthos::amgx {

/// A caller's values, in any kind of memory.
struct Coefficients {
  const void* values = nullptr;
  const void* diagonal = nullptr;
  bool are_floats = false;
  bool are_column_major = false;
};

/// A caller's rows, in any kind of memory.
struct Upload {
  int rows = 0;
  int entries = 0;
  int block_height = 1;
  int block_width = 1;
  const int* offsets = nullptr;
  IntegerArray columns;
  Coefficients coefficients;
  bool has_any_width = false;  ///< nothing says how many columns there are
};

/// One upload, in the back end's memory. A separate diagonal block has become the last of its row.
struct StoredMatrix {
  int rows = 0;
  int given_entries = 0;
  int block_size = 1;
  bool has_separate_diagonal = false;
  /// It has more columns than rows. As in AMGX it can be held, but nothing can be done with it.
  bool is_rectangular = false;
  RowLayout layout;
  Buffer<Index> offsets;
  Buffer<Index> narrow_columns;
  Buffer<GlobalIndex> wide_columns;
  Buffer<double> values;
  Size revision = 0;  ///< of the values

  Size unknowns() const { return Size{rows} * block_size; }
  MatrixInput input() const;
  /// Throws unless the vector has a row for each unknown.
  void check_fits(const Vector& vector, const char* name) const;
};

/// Collective: gives the session whatever it lacks of the matrix.
void update(Session& session, const std::shared_ptr<const StoredMatrix>& stored);

class Matrix : public Resident {
 public:
  static constexpr const char* kind = "matrix";
  using Resident::Resident;

  /// The caller's values, as this matrix's mode and configuration say that they are laid out.
  Coefficients coefficients(const void* values, const void* diagonal) const;

  /// These are collective if the matrix is distributed.
  void upload(const Upload& upload, RowLayout layout);
  void upload(const HostMatrix& matrix, RowLayout layout);
  void replace(int rows, int entries, const Coefficients& coefficients);
  /// y = βy + α·A·x
  void multiply(double alpha, const Vector& x, double beta, Vector& y);
  /// This rank's rows, with the engine's global columns.
  HostMatrix on_host() const;
  /// As AMGX_matrix_download_all, which gets the diagonal that this returns.
  void* download(int* offsets, int* columns, void* values);
  /// The session that checked the upload, if no solver has taken it yet, and else a new one.
  std::unique_ptr<Session> take_session();
  /// The matrix's own, up to date.
  Session& session();

  /// Throws before the first upload.
  const std::shared_ptr<StoredMatrix>& stored() const;
  const StoredMatrix& stored_or_empty() const;
  const Communicator& ranks() const { return resources_->ranks(stored()->layout.is_distributed); }

  /// For the next upload with local columns.
  std::optional<HaloMaps> maps;

 private:
  bool has_rectangular_pattern() const;
  void store_pattern(const Upload& upload, StoredMatrix& stored) const;
  void store_pattern_with_diagonal(const Upload& upload, StoredMatrix& stored) const;
  void store_values(const Coefficients& coefficients, StoredMatrix& stored) const;
  HostArray<GlobalIndex> columns_to_host(IntegerArray columns, Size count) const;

  std::shared_ptr<StoredMatrix> stored_;
  std::unique_ptr<Session> session_;
  HostArray<double> downloaded_diagonal_;  ///< or as many floats, in the same room
};

/// Turns row-major square blocks into column-major ones, and back.
void transpose_blocks(HostArray<double>& values, int block_size);

}  // namespace plinthos::amgx
