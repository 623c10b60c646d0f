#include "parlens/MPIClassifier.h"

#include "Slices.h"
#include "parlens-core/src/bridge/mod.rs.h"

using namespace llvm;

namespace parlens {

std::optional<MPIRoutine> classifyMPIFunction(StringRef Symbol) {
  const core::RoutineView View = core::classify_routine(bytes(Symbol));
  if (View.name.empty())
    return std::nullopt;
  return MPIRoutine{text(View.name),
                    text(View.main_class),
                    VersionTuple(View.major_version, View.minor_version),
                    View.is_collective,
                    View.collective_over < 0
                        ? std::nullopt
                        : std::optional<unsigned>(View.collective_over),
                    View.is_deprecated,
                    View.is_removed,
                    text(View.replacement),
                    View.classes};
}

bool MPIRoutine::hasClass(StringRef Class) const {
  const int Position = core::class_position(bytes(Class));
  return Position >= 0 && ((Classes >> Position) & 1) != 0;
}

} // namespace parlens
