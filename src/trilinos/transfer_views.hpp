// The prolongators and restrictors of an imported hierarchy, as the engine takes them.
#pragma once

#include <vector>

#include "trilinos/matrix_view.hpp"
#include "trilinos/user_data.hpp"

namespace plinthos {

template <class Map>
class TransferViews {
 public:
  /// Collective. `fine` is the matrix's row map.
  TransferViews(const Communicator& comm, RCP<const Map> fine, const UserData<Map>& data,
                Location location)
      : comm_(comm), location_(location) {
    const auto levels = comm.reduce(std::int64_t{data.prolongators.size()}, Reduction::max);
    for (int k = 0; k < levels; ++k) {
      const auto at = [k](const auto& all) { return k < all.size() ? all[k] : Teuchos::null; };
      const auto P = at(data.prolongators);
      if (comm.any(P.is_null() || P->getComm()->getSize() != comm.size())) {
        throw InputError(text("prolongator ", k,
                              " is missing on some ranks: build the hierarchy "
                              "with MueLu's \"repartition: enable\" off"));
      }
      TransferInput& level = inputs_.emplace_back();
      level.P = view(*P, *fine, P->getDomainMap(), text("prolongator ", k));
      const RCP<const Map> coarse = P->getDomainMap();
      level.coarse_rows = local_size(*coarse);
      if (const auto R = at(data.restrictors); !comm.any(R.is_null())) {
        level.R = view(*R, *coarse, fine, text("restrictor ", k));
      }
      fine = coarse;
    }
  }

  /// They borrow from this object.
  const std::vector<TransferInput>& inputs() const { return inputs_; }

 private:
  MatrixInput view(const CrsMatrix<Map>& matrix, const Map& rows, const RCP<const Map>& columns,
                   const std::string& name) {
    if (!are_same(comm_, *matrix.getRowMap(), rows)) {
      throw InputError(text(name,
                            " does not have the row map of its level: build the hierarchy "
                            "for this matrix, and with MueLu's \"repartition: enable\" off"));
    }
    comm_.collectively([&] { views_.push_back(view_of<Map>(matrix, location_)); });
    views_.back().number_columns(comm_, *columns);
    return views_.back().input;
  }

  const Communicator& comm_;
  Location location_;
  std::vector<MatrixView<Map>> views_;
  std::vector<TransferInput> inputs_;
};

}  // namespace plinthos
