#include "HostVersion.h"

#include "llvm/Config/llvm-config.h"

#include <cstdio>
#include <cstdlib>
#include <string>

// Weak, because LLVM has this function only from version 16.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] void LLVMGetVersion(unsigned *Major, unsigned *Minor,
                                             unsigned *Patch);

namespace parlens {

/// Zero if the host is too old to tell.
static unsigned hostVersion() {
  unsigned Major = 0;
  if (LLVMGetVersion)
    LLVMGetVersion(&Major, nullptr, nullptr);
  return Major;
}

bool isHostOfOurVersion() { return hostVersion() == LLVM_VERSION_MAJOR; }

void requireHostOfOurVersion() {
  if (isHostOfOurVersion())
    return;
  const std::string Host =
      hostVersion() == 0 ? "15 or older" : std::to_string(hostVersion());
  std::fprintf(stderr,
               "error: parlens: this plugin was built for LLVM %d, but was "
               "loaded into LLVM %s; use the tools of LLVM %d, or build "
               "Parlens for the other version\n",
               LLVM_VERSION_MAJOR, Host.c_str(), LLVM_VERSION_MAJOR);
  std::exit(EXIT_FAILURE);
}

} // namespace parlens
