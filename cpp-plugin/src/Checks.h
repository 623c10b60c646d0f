/// \file
/// Gives the core's checks the part of a module that they need.

#ifndef PARLENS_SRC_CHECKS_H
#define PARLENS_SRC_CHECKS_H

#include "parlens-core/src/bridge/mod.rs.h"
#include "llvm/IR/Module.h"

namespace parlens {

/// Runs the checks if the module's own code calls MPI, and shows the findings.
/// It is for the caller to fail the compile, once the report is printed.
core::Verdict runChecks(const llvm::Module &M, const core::Settings &Settings,
                        core::Report &Report, bool MayCallMPI);

} // namespace parlens

#endif
