/// \file
/// Copies a function's blocks and the kinds of its instructions.

#ifndef PARLENS_IMPORT_BODYIMPORTER_H
#define PARLENS_IMPORT_BODYIMPORTER_H

#include "BlockImporter.h"
#include "llvm/IR/Function.h"

#include <vector>

namespace parlens {

/// The memory behind an `ir::Body`.
struct ImportedBody {
  /// Copies no operand, type or location: ModuleImporter adds those.
  explicit ImportedBody(const llvm::Function &F);

  ir::Body view(uint32_t Symbol) const;

  ImportedBlocks Graph;
  std::vector<ir::Instruction> Instructions;
  std::vector<ir::Operand> Operands;
};

} // namespace parlens

#endif
