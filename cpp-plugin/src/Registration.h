/// \file
/// Adds the analyses to one manager.

#ifndef PARLENS_SRC_REGISTRATION_H
#define PARLENS_SRC_REGISTRATION_H

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

#include <memory>

namespace parlens {

class Configuration;

void registerAnalyses(llvm::FunctionAnalysisManager &Analyses,
                      const std::shared_ptr<const Configuration> &Config,
                      llvm::PassInstrumentationCallbacks *Callbacks);

void registerAnalyses(llvm::ModuleAnalysisManager &Analyses,
                      const std::shared_ptr<const Configuration> &Config);

} // namespace parlens

#endif
