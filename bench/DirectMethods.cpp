#include "DirectMethods.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

AnalysisKey DirectRMAAnalysis::Key;
AnalysisKey DirectExtInfoAnalysis::Key;

static int positionOf(StringRef Name) {
  const auto Is = [Name](StringRef C, StringRef Fortran) {
    return Name == C || Name == Fortran;
  };
  // clang-format off
  return Is("MPI_Put", "mpi_put_") ? 0
       : Is("MPI_Get", "mpi_get_") ? 1
       : Is("MPI_Accumulate", "mpi_accumulate_") ? 2
       : Is("MPI_Win_create", "mpi_win_create_") ? 3
       : Is("MPI_Win_allocate", "mpi_win_allocate_") ? 4
       : Is("MPI_Win_free", "mpi_win_free_") ? 5
       : Is("MPI_Win_fence", "mpi_win_fence_") ? 6
       : Is("MPI_Win_flush", "mpi_win_flush_") ? 7
       : Is("MPI_Win_lock", "mpi_win_lock_") ? 8
       : Is("MPI_Win_unlock", "mpi_win_unlock_") ? 9
       : Is("MPI_Win_lock_all", "mpi_win_lock_all_") ? 10
       : Is("MPI_Win_unlock_all", "mpi_win_unlock_all_") ? 11
       : Is("MPI_Barrier", "mpi_barrier_") ? 12
       : -1;
  // clang-format on
}

DirectRMAAnalysis::Result DirectRMAAnalysis::run(Function &F,
                                                 FunctionAnalysisManager &) {
  Result Counts;
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    const StringRef Name = Callee ? Callee->getName() : "";
    if (!Name.starts_with("MPI_") && !Name.starts_with("mpi_"))
      continue;
    ++Counts.Calls;
    if (const int Position = positionOf(Name); Position >= 0)
      ++Counts.ByRoutine[Position];
  }
  return Counts;
}

DirectExtInfoAnalysis::Result
DirectExtInfoAnalysis::run(Module &M, ModuleAnalysisManager &) {
  Result Info;
  for (const std::string &Name : Table)
    Info.Rows[Name] = &Name;
  for (const Function &F : M)
    if (F.isDeclaration() && !Info.Rows.contains(F.getName()))
      Info.Unknown.push_back(&F);
  return Info;
}
