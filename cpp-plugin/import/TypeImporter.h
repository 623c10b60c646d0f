/// \file
/// Copies the layout of types: the IR's own, and those of debug information.

#ifndef PARLENS_IMPORT_TYPEIMPORTER_H
#define PARLENS_IMPORT_TYPEIMPORTER_H

#include "parlens-core/src/ir/records.rs.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/DebugInfoMetadata.h"

#include <vector>

namespace parlens {

class TypeImporter {
public:
  explicit TypeImporter(const llvm::DataLayout &Layout) : Layout(Layout) {}

  uint32_t indexOf(llvm::Type *Type);
  uint32_t indexOf(const llvm::DIVariable &Variable);

  /// Zero for a type without a fixed size.
  uint64_t sizeOf(llvm::Type *Type) const;

  std::vector<ir::Type> Types;
  std::vector<ir::Field> Fields;

private:
  /// Only reserves a place. Types lead to each other without end, so `indexOf`
  /// describes them from a list, not by recursion.
  uint32_t reserve(const llvm::DIType *Type);
  ir::Layout describe(const llvm::DIType &Type);
  ir::Layout describe(const llvm::DICompositeType &Type, ir::Layout Result);
  void addFields(ir::Layout &Structure, llvm::ArrayRef<ir::Field> Own);

  const llvm::DataLayout &Layout;
  llvm::DenseMap<const void *, uint32_t> Indices;
  std::vector<const llvm::DIType *> Pending;
};

} // namespace parlens

#endif
