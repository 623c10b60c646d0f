/// \file
/// Takes the census again after each pass that says it changed something.

#ifndef PARLENS_SRC_PIPELINEWATCHER_H
#define PARLENS_SRC_PIPELINEWATCHER_H

#include "parlens-core/src/bridge/mod.rs.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/ValueHandle.h"

#include <deque>
#include <memory>

namespace parlens {

class PipelineWatcher : public std::enable_shared_from_this<PipelineWatcher> {
public:
  using Finisher = llvm::unique_function<void(const core::Tracker &)>;

  /// \p Finish runs when the pipeline, which owns this, is destroyed. No
  /// extension point is after the last pass.
  PipelineWatcher(const llvm::Module &M, Finisher Finish)
      : M(M), Finish(std::move(Finish)) {}
  ~PipelineWatcher() { Finish(*Tracker); }

  /// Without \p EachPass, only module passes are looked at.
  void start(llvm::PassInstrumentationCallbacks &Callbacks, bool EachPass);

private:
  class Deletion final : public llvm::CallbackVH {
  public:
    Deletion(const llvm::Function &F, core::Tracker &Tracker)
        : CallbackVH(&F), Tracker(&Tracker) {}
    void deleted() override;

  private:
    core::Tracker *Tracker;
  };

  /// What a running pass may change. A loop or an SCC may be gone by its end.
  struct Scope {
    bool IsModule = false;
    const llvm::Function *Only = nullptr;
    llvm::SmallVector<llvm::WeakVH, 0> Members;
  };

  void enter(const llvm::Any &Unit);
  void leave(llvm::StringRef Pass, const llvm::Any *Unit, bool HasChanged);
  void recount(const llvm::Function &F);
  void recountComponent(const Scope &Left, const llvm::Any *Unit);

  const llvm::Module &M;
  Finisher Finish;
  llvm::PassInstrumentationCallbacks *Callbacks = nullptr;
  bool EachPass = false;
  rust::Box<core::Tracker> Tracker = core::new_tracker();
  std::deque<Deletion> Deletions;
  std::vector<Scope> Running;
};

} // namespace parlens

#endif
