/// \file
/// The symbols of a module that the core says belong to MPI.
///
/// Calls to MPI are few, so they are found from these symbols' use lists, not
/// by walking the instructions. LLVM keeps use lists current through every
/// transform, so only the symbols themselves can go out of date.

#ifndef PARLENS_SRC_MPISYMBOLS_H
#define PARLENS_SRC_MPISYMBOLS_H

#include "ModuleImporter.h"
#include "parlens-core/src/bridge/mod.rs.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

namespace parlens {

class MPISymbols {
public:
  MPISymbols(const llvm::Module &M, const core::Settings &Settings);
  MPISymbols(const MPISymbols &) = delete;
  MPISymbols &operator=(const MPISymbols &) = delete;

  /// False once a function has been added to \p M, or a listed one deleted.
  bool isCurrent(const llvm::Module &M) const {
    return !HasLostSymbol && LastFunction == &M.getFunctionList().back();
  }

  /// Whether the user's own code uses MPI's C++ bindings.
  bool usesBindings() const { return UsesBindings; }

  /// Whether \p Symbol is part of those bindings, and so not the user's code.
  bool isBinding(const llvm::Value &Symbol) const {
    return Interests.lookup(&Symbol).is_binding;
  }

  /// Adds the core's tally of each direct call to MPI that \p F makes.
  void collectCalls(const llvm::Function &F,
                    llvm::SmallVectorImpl<uint8_t> &Tallies) const;

  /// Imports all that the core needs in order to find the calls to MPI.
  void importUsers(const llvm::Module &M, ModuleImporter &Importer) const;

private:
  /// Notices the deletion of a symbol.
  class Watched final : public llvm::CallbackVH {
  public:
    Watched(const llvm::GlobalValue &Global, core::Interest Interest,
            bool &HasLostSymbol);
    const llvm::Value &symbol() const { return *getValPtr(); }
    core::Interest Interest;

  private:
    void deleted() override;
    bool *HasLostSymbol;
  };

  bool isFasterToWalk(const llvm::Function &F) const;

  llvm::SmallVector<Watched, 32> Symbols;
  llvm::SmallDenseMap<const llvm::Value *, core::Interest, 64> Interests;
  llvm::WeakVH LastFunction;
  /// The number of symbols and uses that a search of the use lists visits.
  size_t SearchLength = 0;
  bool UsesBindings = false;
  bool HasLostSymbol = false;
};

} // namespace parlens

#endif
