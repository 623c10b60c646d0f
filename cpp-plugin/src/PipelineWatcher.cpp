#include "PipelineWatcher.h"

#include "KindImporter.h"
#include "Slices.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace parlens {

static size_t keyOf(const Value &F) { return reinterpret_cast<size_t>(&F); }

void PipelineWatcher::start(PassInstrumentationCallbacks &Host,
                            bool WatchEachPass) {
  Callbacks = &Host;
  EachPass = WatchEachPass;
  nameOpcodes();
  for (const Function &F : M)
    recount(F);
  Tracker->start();

  const std::weak_ptr<PipelineWatcher> Weak = weak_from_this();
  Host.registerBeforeNonSkippedPassCallback([Weak](StringRef, const Any &Unit) {
    if (const auto Self = Weak.lock())
      Self->enter(Unit);
  });
  Host.registerAfterPassCallback([Weak](StringRef Pass, const Any &Unit,
                                        const PreservedAnalyses &Preserved) {
    if (const auto Self = Weak.lock())
      Self->leave(Pass, &Unit, !Preserved.areAllPreserved());
  });
  Host.registerAfterPassInvalidatedCallback(
      [Weak](StringRef Pass, const PreservedAnalyses &) {
        if (const auto Self = Weak.lock())
          Self->leave(Pass, nullptr, /*HasChanged=*/true);
      });
}

void PipelineWatcher::enter(const Any &Unit) {
  Scope &Entered = Running.emplace_back();
  if (const auto *F = any_cast<const Function *>(&Unit))
    Entered.Only = *F;
  else if (const auto *L = any_cast<const Loop *>(&Unit))
    Entered.Only = (*L)->getHeader()->getParent();
  else if (const auto *Component = any_cast<const LazyCallGraph::SCC *>(&Unit))
    for (const LazyCallGraph::Node &Member : **Component)
      Entered.Members.emplace_back(&Member.getFunction());
  else
    Entered.IsModule = true;
}

void PipelineWatcher::leave(StringRef Pass, const Any *Unit, bool HasChanged) {
  // The pass that started the watch, and those around it, were never entered.
  if (Running.empty())
    return;
  const Scope Left = std::move(Running.back());
  Running.pop_back();
  if (!HasChanged || (!EachPass && !Left.IsModule))
    return;
  if (Left.IsModule)
    for (const Function &F : M)
      recount(F);
  else if (Left.Only)
    recount(*Left.Only);
  else
    recountComponent(Left, Unit);
  const StringRef Name = Callbacks->getPassNameForClassName(Pass);
  Tracker->charge(bytes(Name.empty() ? Pass : Name));
}

void PipelineWatcher::recountComponent(const Scope &Left, const Any *Unit) {
  SmallVector<const Function *> Members;
  for (const WeakVH &Member : Left.Members)
    if (Member)
      Members.push_back(cast<Function>(Member));
  // A pass that replaces a function rewrites the calls to it too.
  if (const auto *Component =
          Unit ? any_cast<const LazyCallGraph::SCC *>(Unit) : nullptr)
    for (const LazyCallGraph::Node &Member : **Component)
      if (const Function &F = Member.getFunction(); !Tracker->knows(keyOf(F))) {
        Members.push_back(&F);
        for (const User *Using : F.users())
          if (const auto *Call = dyn_cast<Instruction>(Using))
            Members.push_back(Call->getFunction());
      }
  for (const Function *F :
       SmallPtrSet<const Function *, 4>(Members.begin(), Members.end()))
    recount(*F);
}

void PipelineWatcher::recount(const Function &F) {
  if (F.isDeclaration()) {
    Tracker->remove(keyOf(F));
    return;
  }
  if (!Tracker->knows(keyOf(F)))
    Deletions.emplace_back(F, *Tracker);
  Tracker->update(keyOf(F), countInstructions(F));
}

void PipelineWatcher::Deletion::deleted() {
  Tracker->remove(keyOf(*getValPtr()));
  CallbackVH::deleted();
}

} // namespace parlens
