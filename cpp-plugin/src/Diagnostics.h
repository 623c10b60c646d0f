/// \file
/// Sends the plugin's messages through the compiler that loaded it.

#ifndef PARLENS_SRC_DIAGNOSTICS_H
#define PARLENS_SRC_DIAGNOSTICS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Module.h"

namespace parlens {

/// Fails the compile.
void reportError(const llvm::Module &M, llvm::StringRef Message);

/// Warns if the core has panicked since the last call on this thread.
void reportCoreFailure(const llvm::Module &M);

} // namespace parlens

#endif
