// A Tpetra matrix of the user data, as the engine takes it.
#pragma once

#include <optional>
#include <string>

#include "trilinos/matrix_view.hpp"

namespace plinthos {

template <class Map>
class RectangleView {
 public:
  /// Collective. The matrix, which may be null, must have `rows` as its row map. Messages call them
  /// `name` and `rows_name`.
  RectangleView(const Communicator& comm, const RCP<const CrsMatrix<Map>>& matrix,
                const std::string& name, const Map& rows, const std::string& rows_name,
                Location location) {
    if (!comm.any(!matrix.is_null())) return;
    const std::string path = text("\"Preconditioner/user data/", name, '"');
    if (comm.any(matrix.is_null())) throw InputError(path + " is missing on some ranks");
    if (comm.any(!matrix->isFillComplete()))
      throw InputError(path + " is open for filling: call fillComplete");
    if (!are_same(comm, *matrix->getRowMap(), rows)) {
      throw InputError(text(path, " is ", matrix->getGlobalNumRows(), " x ",
                            matrix->getDomainMap()->getGlobalNumElements(),
                            ", and its row map is not ", rows_name, ", which has ",
                            rows.getGlobalNumElements(), " ids"));
    }
    comm.collectively([&] { view_ = view_of<Map>(*matrix, location); });
    view_->number_columns(comm, *matrix->getDomainMap());
  }

  /// It borrows from this object.
  std::optional<RectangleInput> input() const {
    if (!view_) return {};
    return RectangleInput{view_->input, local_size(*view_->block_domain)};
  }

 private:
  std::optional<MatrixView<Map>> view_;
};

}  // namespace plinthos
