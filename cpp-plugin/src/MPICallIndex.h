/// \file
/// Finds one function's calls to MPI without reading the function.
///
/// The index holds no count. Calls are always read from LLVM's own use lists,
/// which every transform keeps current. What it remembers is which symbols to
/// look at and, for as long as nothing changes, which functions to skip.

#ifndef PARLENS_SRC_MPICALLINDEX_H
#define PARLENS_SRC_MPICALLINDEX_H

#include "MPISymbols.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/ValueHandle.h"

#include <vector>

namespace parlens {

class MPICallIndex {
public:
  MPICallIndex(const llvm::Module &M, const core::Settings &Settings);
  MPICallIndex(const MPICallIndex &) = delete;
  MPICallIndex &operator=(const MPICallIndex &) = delete;

  /// False once a function has been added to \p M, or a callee deleted.
  bool isCurrent(const llvm::Module &M) const {
    return !HasLostCallee && LastFunction == &M.getFunctionList().back();
  }

  /// Says that a transform may have moved calls between functions.
  void distrustCallers() { AreCallersKnown = false; }

  /// Adds the core's tally of each call to MPI that \p F makes.
  void collectCalls(const llvm::Function &F,
                    llvm::SmallVectorImpl<uint8_t> &Tallies);

private:
  class DeletionWatcher final : public llvm::CallbackVH {
  public:
    DeletionWatcher(const llvm::Value &Watched, bool &IsDeleted)
        : CallbackVH(&Watched), IsDeleted(&IsDeleted) {}

    void deleted() override;

  private:
    bool *IsDeleted;
  };

  void indexVirtualCalls(const llvm::Module &M, const core::Settings &Settings);
  bool mayCallMPI(const llvm::Function &F);
  void walk(const llvm::Function &F, llvm::SmallVectorImpl<uint8_t> &Tallies);
  void search(const llvm::Function &F,
              llvm::SmallVectorImpl<uint8_t> &Tallies) const;

  MPISymbols Symbols;
  bool HasLostCallee = false;
  bool AreCallersKnown = true;
  /// The number of uses that `search` visits.
  size_t Uses = 0;
  llvm::WeakVH LastFunction;
  llvm::SmallVector<DeletionWatcher, 32> Watchers;
  /// Each callee's first use. A new use goes to the front of its list, so this
  /// shows if a pass has added a call in the middle of its run.
  llvm::SmallVector<std::pair<const llvm::Value *, const llvm::Use *>, 32>
      Fronts;
  /// Tells a new call from a deleted one whose memory it has taken.
  llvm::SmallVector<std::pair<const llvm::Use *, const llvm::BasicBlock *>, 32>
      FrontBlocks;
  llvm::SmallPtrSet<const llvm::Function *, 16> Callers;
  /// Filled when `walk` first needs it.
  llvm::DenseMap<const llvm::Value *, uint8_t> TallyOf;
  /// The virtual calls to the C++ bindings, which are in no use list.
  llvm::DenseMap<const llvm::Function *,
                 std::vector<std::pair<llvm::WeakVH, uint8_t>>>
      VirtualCalls;
};

} // namespace parlens

#endif
