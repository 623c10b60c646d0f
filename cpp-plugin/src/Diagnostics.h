/// \file
/// Sends the plugin's messages through the compiler that loaded it.

#ifndef PARLENS_SRC_DIAGNOSTICS_H
#define PARLENS_SRC_DIAGNOSTICS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Module.h"

namespace parlens {
namespace core {
struct Diagnostic;
} // namespace core

/// Fails the compile.
void reportError(const llvm::Module &M, llvm::StringRef Message);

/// Fails the compile without a word, which no host can be asked to do.
[[noreturn]] void exitWithFailure();

/// Shows a finding of the checks at \p I.
void reportFinding(const llvm::Instruction &I, const core::Diagnostic &Finding);

/// Warns if the core has panicked since the last call on this thread.
void reportCoreFailure(const llvm::Module &M);

} // namespace parlens

#endif
