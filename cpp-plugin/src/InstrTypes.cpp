#include "parlens/InstrTypes.h"

#include "Diagnostics.h"
#include "KindImporter.h"

using namespace llvm;

namespace parlens {

AnalysisKey InstrTypesAnalysis::Key;

InstrTypes InstrTypesAnalysis::run(Function &F, FunctionAnalysisManager &) {
  const InstrTypes Counts{countInstructions(F)};
  reportCoreFailure(*F.getParent());
  return Counts;
}

} // namespace parlens
