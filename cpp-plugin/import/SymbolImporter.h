/// \file
/// Copies what a module says about its functions and variables.

#ifndef PARLENS_IMPORT_SYMBOLIMPORTER_H
#define PARLENS_IMPORT_SYMBOLIMPORTER_H

#include "parlens-core/src/ir/records.rs.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

#include <vector>

namespace parlens {

/// The name, kind, linkage and arity. The caller fills in the indices.
ir::Symbol importSymbol(const llvm::GlobalValue &Global);

/// The functions that a module takes from elsewhere, in its order. Their
/// attributes are left out, since few answers need them.
struct ImportedDeclarations {
  explicit ImportedDeclarations(const llvm::Module &M);

  llvm::SmallVector<const llvm::Function *, 256> Functions;
  std::vector<ir::Declaration> Records;
};

uint64_t pointerParameters(const llvm::Function &F);
ir::Declaration importDeclaration(const llvm::Function &F);
ir::Attributes importAttributes(const llvm::Function &F);

/// Calls \p Visit with each use of \p Global, looking through constant casts.
template <typename Visitor>
void forEachUse(const llvm::Value &Global, const Visitor &Visit) {
  // A loop in place of recursion lets this be inlined into its hot callers.
  llvm::SmallVector<const llvm::Value *, 2> Casts;
  for (const llvm::Value *Used = &Global;; Used = Casts.pop_back_val()) {
    for (const llvm::Use &Use : Used->materialized_uses()) {
      const auto *Cast = llvm::dyn_cast<llvm::ConstantExpr>(Use.getUser());
      if (LLVM_UNLIKELY(Cast && Cast->isCast()))
        Casts.push_back(Cast);
      else
        Visit(Use);
    }
    if (Casts.empty())
      return;
  }
}

/// The call or invoke that has \p Use as its callee, if there is one.
inline const llvm::CallBase *callThrough(const llvm::Use &Use) {
  const auto *Call = llvm::dyn_cast<llvm::CallBase>(Use.getUser());
  return Call && Call->isCallee(&Use) ? Call : nullptr;
}

} // namespace parlens

#endif
