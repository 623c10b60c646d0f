#include "parlens/InstrTypes.h"

#include "BodyImporter.h"
#include "Diagnostics.h"
#include "Slices.h"
#include "parlens-core/src/bridge/mod.rs.h"

using namespace llvm;

namespace parlens {

AnalysisKey InstrTypesAnalysis::Key;

InstructionCounts InstrTypesAnalysis::run(Function &F,
                                          FunctionAnalysisManager &) {
  const InstructionCounts Counts =
      core::count_instructions(ImportedBody(F).view(NoIndex));
  reportCoreFailure(*F.getParent());
  return Counts;
}

} // namespace parlens
