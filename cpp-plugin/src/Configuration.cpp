#include "Configuration.h"

#include "Diagnostics.h"
#include "HostVersion.h"
#include "Slices.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace parlens {

using TextList = cl::list<std::string>;

/// The option is never destroyed: the host lists it.
static const TextList *findOrMakeOption() {
  // A second copy of the plugin must share it, or the host aborts.
  if (const cl::Option *Known = cl::getRegisteredOptions().lookup("parlens"))
    return static_cast<const TextList *>(Known);
  return new TextList("parlens", cl::desc("Options of the Parlens plugin"),
                      cl::value_desc("key=value;key=value"));
}

// Another version of LLVM would crash here, before the plugin could say what is
// wrong.
static const TextList *const CommandLine =
    isHostOfOurVersion() ? findOrMakeOption() : nullptr;

static std::string commandLineText() {
  return CommandLine ? join(*CommandLine, ";") : "";
}

Configuration::Configuration(StringRef Parameter)
    : Settings(core::read_settings(bytes(commandLineText()), bytes(Parameter),
                                   Error)) {}

const Configuration &
Configuration::orDefault(const std::shared_ptr<const Configuration> &Config) {
  if (Config)
    return *Config;
  static const Configuration OfProcess("");
  return OfProcess;
}

const core::Settings &Configuration::settings(const Module &M) const {
  if (!isValid() && !IsErrorReported.exchange(true))
    reportError(M, text(Error));
  return *Settings;
}

bool Configuration::hasDefaultModels() const {
  return core::same_models(*Settings, *orDefault(nullptr).Settings);
}

} // namespace parlens
