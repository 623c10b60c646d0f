/// \file
/// All that Parlens offers to other passes.

#ifndef PARLENS_ANALYSES_H
#define PARLENS_ANALYSES_H

#include "parlens/ExtInfo.h"
#include "parlens/InstrDelta.h"
#include "parlens/InstrTypes.h"
#include "parlens/MPIClassifier.h"
#include "parlens/MPIUsage.h"
#include "parlens/RMAStatistics.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace parlens {

/// Makes the analyses available in the pipelines that \p Builder builds. It
/// adds no pass, and does no harm if the Parlens plugin is loaded too.
void registerAnalyses(llvm::PassBuilder &Builder);

} // namespace parlens

#endif
