/// \file
/// Copies a function's control-flow graph.

#ifndef PARLENS_IMPORT_BLOCKIMPORTER_H
#define PARLENS_IMPORT_BLOCKIMPORTER_H

#include "parlens-core/src/ir/records.rs.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/Function.h"

namespace parlens {

struct ImportedBlocks {
  /// Replaces the graph by that of \p F. \p Import copies one block's
  /// instructions, and returns how many there are so far.
  template <typename Importer>
  void import(const llvm::Function &F, const Importer &Import) {
    Blocks.clear();
    Successors.clear();
    Targets.clear();
#if LLVM_VERSION_MAJOR >= 20
    Positions.resize(F.getMaxBlockNumber());
#else
    Positions.clear();
#endif
    uint32_t Instructions = 0;
    for (const llvm::BasicBlock &Block : F) {
      positionOf(Block) = Blocks.size();
      Blocks.push_back({Instructions, static_cast<uint32_t>(Targets.size())});
      Instructions = Import(Block);
      llvm::append_range(Targets, llvm::successors(&Block));
    }
    for (const llvm::BasicBlock *Target : Targets)
      Successors.push_back(positionOf(*Target));
  }

  uint32_t &positionOf(const llvm::BasicBlock &Block) {
#if LLVM_VERSION_MAJOR >= 20
    return Positions[Block.getNumber()];
#else
    return Positions[&Block];
#endif
  }

  llvm::SmallVector<ir::Block, 32> Blocks;
  llvm::SmallVector<uint32_t, 64> Successors;

private:
  llvm::SmallVector<const llvm::BasicBlock *, 64> Targets;
#if LLVM_VERSION_MAJOR >= 20
  llvm::SmallVector<uint32_t, 32> Positions;
#else
  llvm::DenseMap<const llvm::BasicBlock *, uint32_t> Positions;
#endif
};

} // namespace parlens

#endif
