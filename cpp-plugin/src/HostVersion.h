/// \file
/// Whether the program that loaded the plugin has the LLVM it was built for.

#ifndef PARLENS_SRC_HOSTVERSION_H
#define PARLENS_SRC_HOSTVERSION_H

namespace parlens {

/// Safe to call in any version of LLVM, and from a static constructor.
bool isHostOfOurVersion();

/// Otherwise says so and ends the process: nothing else can be done safely,
/// since even the record that a plugin returns differs between versions.
void requireHostOfOurVersion();

} // namespace parlens

#endif
