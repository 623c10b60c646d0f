/// \file
/// Forwards the kinds of a function's instructions to the core's census.

#ifndef PARLENS_IMPORT_KINDIMPORTER_H
#define PARLENS_IMPORT_KINDIMPORTER_H

#include "parlens-core/src/bridge/instructions.rs.h"
#include "llvm/IR/Function.h"

namespace parlens {

InstructionCounts countInstructions(const llvm::Function &F);

/// Tells the core this LLVM's names for its opcodes, once.
void nameOpcodes();

} // namespace parlens

#endif
