/// \file
/// The options of a run, which the core reads.

#ifndef PARLENS_SRC_CONFIGURATION_H
#define PARLENS_SRC_CONFIGURATION_H

#include "parlens-core/src/bridge/mod.rs.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Module.h"

#include <atomic>
#include <memory>

namespace parlens {

class Configuration {
public:
  /// The options of the process, with a pass's \p Parameter over them.
  explicit Configuration(llvm::StringRef Parameter);

  /// \p Config, or if that is null the options of the process.
  static const Configuration &
  orDefault(const std::shared_ptr<const Configuration> &Config);

  /// The default settings if the options are wrong, which is reported once.
  const core::Settings &settings(const llvm::Module &M) const;

  bool isValid() const { return Error.empty(); }
  bool hasDefaultModels() const;

private:
  rust::String Error;
  rust::Box<core::Settings> Settings;
  mutable std::atomic<bool> IsErrorReported = false;
};

} // namespace parlens

#endif
