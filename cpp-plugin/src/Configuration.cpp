#include "Configuration.h"

#include "Diagnostics.h"
#include "HostVersion.h"
#include "Slices.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace parlens {

// Another version of LLVM would crash in this constructor, before the plugin
// could say what is wrong. The option is never destroyed: the host lists it.
static const cl::list<std::string> *const CommandLine =
    isHostOfOurVersion()
        ? new cl::list<std::string>("parlens",
                                    cl::desc("Options of the Parlens plugin"),
                                    cl::value_desc("key=value;key=value"))
        : nullptr;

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
