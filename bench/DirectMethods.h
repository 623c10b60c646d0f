/// \file
/// The obvious ways to get the analyses' answers, to time the real ones
/// against.

#ifndef PARLENS_BENCH_DIRECTMETHODS_H
#define PARLENS_BENCH_DIRECTMETHODS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/PassManager.h"

#include <array>
#include <string>
#include <vector>

/// Walks every instruction and compares each callee's name with those of
/// thirteen routines. That is less than Parlens recognises, to its cost.
struct DirectRMAAnalysis : llvm::AnalysisInfoMixin<DirectRMAAnalysis> {
  struct Result {
    unsigned Calls = 0;
    std::array<unsigned, 13> ByRoutine{};
  };
  Result run(llvm::Function &F, llvm::FunctionAnalysisManager &Analyses);
  static llvm::AnalysisKey Key;
};

/// Fills a hash map from a table, then looks each declaration up in it.
struct DirectExtInfoAnalysis : llvm::AnalysisInfoMixin<DirectExtInfoAnalysis> {
  struct Result {
    llvm::StringMap<const std::string *> Rows;
    std::vector<const llvm::Function *> Unknown;
  };
  explicit DirectExtInfoAnalysis(llvm::ArrayRef<std::string> Table)
      : Table(Table) {}
  Result run(llvm::Module &M, llvm::ModuleAnalysisManager &Analyses);
  static llvm::AnalysisKey Key;
  llvm::ArrayRef<std::string> Table;
};

#endif
