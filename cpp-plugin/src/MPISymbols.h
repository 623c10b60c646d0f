/// \file
/// The symbols of a module that the core says belong to MPI. Calls to MPI are
/// few, so they are found from these symbols' uses, not by walking the code.

#ifndef PARLENS_SRC_MPISYMBOLS_H
#define PARLENS_SRC_MPISYMBOLS_H

#include "ModuleImporter.h"
#include "parlens-core/src/bridge/mod.rs.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Module.h"

namespace parlens {

class MPISymbols {
public:
  struct Callee {
    const llvm::GlobalValue *Symbol;
    /// What a call adds to the RMA statistics. Only the core can read it.
    uint8_t Tally;
  };

  MPISymbols(const llvm::Module &M, const core::Settings &Settings);

  llvm::ArrayRef<Callee> callees() const { return Callees; }

  /// Whether the user's own code uses MPI's C++ bindings.
  bool usesBindings() const { return UsesBindings; }

  /// Whether \p Symbol is part of those bindings or a declared wrapper, and so
  /// not the user's code.
  bool isLibraryCode(const llvm::GlobalValue &Symbol) const {
    return LibraryCode.contains(&Symbol);
  }

  /// The function of the user's that \p Use is in, if it is in one.
  const llvm::Function *userOf(const llvm::Use &Use) const {
    const auto *I = llvm::dyn_cast<llvm::Instruction>(Use.getUser());
    const llvm::Function *F =
        I && I->getParent() ? I->getParent()->getParent() : nullptr;
    return F && !isLibraryCode(*F) ? F : nullptr;
  }

  /// Imports all that the core needs in order to find the calls to MPI.
  void importUsers(const llvm::Module &M, ModuleImporter &Importer) const;

private:
  llvm::SmallVector<Callee, 32> Callees;
  llvm::DenseSet<const llvm::GlobalValue *> LibraryCode;
  /// These tell which MPI library the module was compiled for.
  llvm::SmallVector<const llvm::GlobalValue *, 16> Variables;
  bool UsesBindings = false;
};

} // namespace parlens

#endif
