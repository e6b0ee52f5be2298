// The objects in a PETSc binary file, from a build with real doubles and indices of either width.
//
// A file is a series of big-endian objects, each after its class id. A Mat has its rows, columns
// and entries, the length of each row, the columns and the values; a dense one has −1 for its
// entries, and then only the values, row after row. A Vec or an IS has its length and its items.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/binary_file.hpp"
#include "io/entries.hpp"

namespace plinthos::io {

struct PetscObject {
  enum class Kind { matrix, vector, index_set, other };

  Kind kind = Kind::other;  ///< `other` has no known length, and so reaches to the file's end
  GlobalIndex rows = 0;
  GlobalIndex columns = 1;
  std::optional<GlobalIndex> entries;  ///< of a sparse matrix
  Size start = 0;                      ///< the byte of its class id
  Size items = 0;                      ///< the byte after its header
  Size end = 0;

  /// Such as "a Vec of 12 rows".
  std::string description() const;
};

class PetscFile {
 public:
  /// Finds the objects, and checks that they fill the file.
  explicit PetscFile(const std::string& path);
  /// The bytes of the file's integers, or 0 if it does not start with a Mat, a Vec or an IS.
  static Size integer_bytes(const std::string& path);

  const std::vector<PetscObject>& objects() const { return objects_; }
  const BinaryFile& file() const { return file_; }
  /// The block size that an option in the `.info` file gives, or 1.
  int block_size(const std::string& option) const;

  /// Items [wanted.begin, wanted.end) of a Vec, or of a dense Mat's values.
  HostArray<double> values(const PetscObject& dense, const RowRange& wanted);
  /// Where each row of a sparse Mat starts among its entries, and where the last ends.
  std::vector<GlobalIndex> offsets(const PetscObject& sparse);
  /// Some rows of a sparse Mat with these offsets. Their columns are checked.
  HostMatrix rows(const PetscObject& sparse, const std::vector<GlobalIndex>& offsets,
                  const RowRange& wanted);

 private:
  PetscObject object_at(Size start);
  HostArray<GlobalIndex> integers(Size start, const RowRange& wanted, const char* what);

  std::string path_;
  BinaryFile file_;
  Size width_;
  std::vector<PetscObject> objects_;
};

}  // namespace plinthos::io
