/// \file
/// Tells what kind of MPI routine a symbol is, in any spelling.

#ifndef PARLENS_MPICLASSIFIER_H
#define PARLENS_MPICLASSIFIER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/VersionTuple.h"

#include <cstdint>
#include <optional>

namespace parlens {

struct MPIRoutine {
  /// The standard's C name.
  llvm::StringRef Name;
  llvm::StringRef MainClass;
  /// The first version of MPI that has the routine in this spelling.
  llvm::VersionTuple Since;
  /// Whether all processes of a group must call it. That includes window, file
  /// and communicator routines, which are not of the class "collective".
  bool IsCollectiveCall;
  /// The position of the argument that gives that group.
  std::optional<unsigned> CollectiveOver;
  bool IsDeprecated;
  bool IsRemoved;
  llvm::StringRef Replacement;
  uint64_t Classes;

  /// Takes a class by its name in reports, such as "persistent".
  bool hasClass(llvm::StringRef Class) const;
};

/// Nothing if \p Symbol is not a routine of the standard.
std::optional<MPIRoutine> classifyMPIFunction(llvm::StringRef Symbol);

/// The questions of Clang's class of the same name, for every routine.
class MPIFunctionClassifier {
public:
  using Name = llvm::StringRef;

  static bool isMPIType(Name N) { return classifyMPIFunction(N).has_value(); }
  static bool isNonBlockingType(Name N) { return is(N, "nonblocking"); }
  static bool isPointToPointType(Name N) { return is(N, "point-to-point"); }
  static bool isCollectiveType(Name N) { return is(N, "collective"); }
  static bool isPointToColl(Name N) { return is(N, "one-to-all"); }
  static bool isCollToPoint(Name N) { return is(N, "all-to-one"); }
  static bool isCollToColl(Name N) { return is(N, "all-to-all"); }
  static bool isScatterType(Name N) { return is(N, "scatter"); }
  static bool isGatherType(Name N) { return is(N, "gather"); }
  static bool isAllgatherType(Name N) { return is(N, "allgather"); }
  static bool isAlltoallType(Name N) { return is(N, "alltoall"); }
  static bool isReduceType(Name N) { return is(N, "reduce"); }
  static bool isBcastType(Name N) { return is(N, "bcast"); }
  static bool isWaitType(Name N) { return is(N, "wait"); }
  // NOLINTBEGIN(readability-identifier-naming): these are Clang's names.
  static bool isMPI_Wait(Name N) { return is(N, "wait-one"); }
  static bool isMPI_Waitall(Name N) { return is(N, "waitall"); }
  // NOLINTEND(readability-identifier-naming)

  static bool is(Name Symbol, llvm::StringRef Class) {
    const std::optional<MPIRoutine> Routine = classifyMPIFunction(Symbol);
    return Routine && Routine->hasClass(Class);
  }
};

} // namespace parlens

#endif
