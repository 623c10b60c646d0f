#include "parlens/InstrDelta.h"

#include "Diagnostics.h"
#include "KindImporter.h"
#include "MarkPass.h"
#include "Slices.h"
#include "llvm/IR/DiagnosticInfo.h"

using namespace llvm;

namespace parlens {

AnalysisKey InstrDeltaAnalysis::Key;

InstrDeltas::InstrDeltas() : Marks(share(core::new_marks())) {}

bool InstrDeltas::isRaised(StringRef Name, const Function *F) const {
  return core::is_flag_raised(*Marks, bytes(Name),
                              bytes(F ? F->getName() : ""));
}

int64_t InstrDeltas::change(StringRef Name, Counter Which,
                            const Function *F) const {
  return core::change_since_mark(*Marks, bytes(Name),
                                 bytes(F ? F->getName() : ""),
                                 static_cast<uint8_t>(Which));
}

PreservedAnalyses MarkPass::run(Module &M, ModuleAnalysisManager &Analyses) {
  std::vector<const Function *> Bodies;
  for (const Function &F : M)
    if (!F.isDeclaration())
      Bodies.push_back(&F);
  run(M, Bodies, /*IsWholeModule=*/true,
      Analyses.getResult<InstrDeltaAnalysis>(M));
  return PreservedAnalyses::all();
}

PreservedAnalyses MarkPass::run(Function &F,
                                FunctionAnalysisManager &Analyses) {
  run(*F.getParent(), &F, /*IsWholeModule=*/false,
      Analyses.getResult<InstrDeltaAnalysis>(F));
  return PreservedAnalyses::all();
}

void MarkPass::run(const Module &M, ArrayRef<const Function *> Bodies,
                   bool IsWholeModule, InstrDeltas &Deltas) {
  nameOpcodes();
  std::vector<core::FunctionCounts> Now;
  for (const Function *F : Bodies)
    Now.push_back({bytes(F->getName()), countInstructions(*F)});
  const core::MarkOutcome Outcome =
      (IsDelta ? core::find_delta : core::set_mark)(
          *Deltas.Marks, bytes(Parameter), slice(Now), IsWholeModule);
  if (!Outcome.error.empty())
    reportError(M, text(Outcome.error));
  errs() << text(Outcome.text);
  reportCoreFailure(M);

  // A remark needs a function. That of the total goes to the first.
  for (const core::FlagView &Flag : Outcome.flags) {
    const Function *F = M.getFunction(
        StringRef(reinterpret_cast<const char *>(Flag.symbol.data()),
                  Flag.symbol.size()));
    if (!F || F->isDeclaration())
      F = Bodies.empty() ? nullptr : Bodies.front();
    if (F)
      M.getContext().diagnose(
          OptimizationRemarkAnalysis("parlens-delta", "Flag", F)
          << text(Flag.text));
  }
}

} // namespace parlens
