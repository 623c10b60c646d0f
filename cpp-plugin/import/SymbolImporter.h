/// \file
/// Copies what a module says about its functions and variables.

#ifndef PARLENS_IMPORT_SYMBOLIMPORTER_H
#define PARLENS_IMPORT_SYMBOLIMPORTER_H

#include "parlens-core/src/ir/records.rs.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"

namespace parlens {

/// The name, kind, linkage and arity. The caller fills in the indices.
ir::Symbol importSymbol(const llvm::GlobalValue &Global);

/// The type and the attributes.
ir::Declaration importDeclaration(const llvm::Function &F);

/// Calls \p Visit with each use of \p Global, looking through constant casts.
template <typename Visitor>
void forEachUse(const llvm::Value &Global, const Visitor &Visit) {
  for (const llvm::Use &Use : Global.uses()) {
    const auto *Cast = llvm::dyn_cast<llvm::ConstantExpr>(Use.getUser());
    if (LLVM_UNLIKELY(Cast && Cast->isCast()))
      forEachUse(*Cast, Visit);
    else
      Visit(Use);
  }
}

/// The call or invoke that has \p Use as its callee, if there is one.
inline const llvm::CallBase *callThrough(const llvm::Use &Use) {
  const auto *Call = llvm::dyn_cast<llvm::CallBase>(Use.getUser());
  return Call && Call->isCallee(&Use) ? Call : nullptr;
}

} // namespace parlens

#endif
