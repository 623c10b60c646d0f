/// \file
/// The passes that print. The core decides what, and writes the text.

#ifndef PARLENS_SRC_REPORTPASS_H
#define PARLENS_SRC_REPORTPASS_H

#include "llvm/IR/PassManager.h"

#include <string>

namespace parlens {

/// `parlens<OPTIONS>`, and the printers in a module pipeline.
class ReportPass : public llvm::PassInfoMixin<ReportPass> {
public:
  explicit ReportPass(std::string Parameter)
      : Parameter(std::move(Parameter)) {}

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  void printPipeline(llvm::raw_ostream &Out,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)>);
  static bool isRequired() { return true; }

private:
  std::string Parameter;
};

/// The pass that a compiler runs for `-fpass-plugin`. It reports once, however
/// often the plugin was given.
class AutomaticReportPass : public llvm::PassInfoMixin<AutomaticReportPass> {
public:
  /// Its cached result is the mark that the report has been made.
  struct Done : llvm::AnalysisInfoMixin<Done> {
    struct Result {};
    Result run(llvm::Module &, llvm::ModuleAnalysisManager &) { return {}; }
    static llvm::AnalysisKey Key;
  };

  llvm::PreservedAnalyses run(llvm::Module &M,
                              llvm::ModuleAnalysisManager &Analyses);
  void printPipeline(llvm::raw_ostream &Out,
                     llvm::function_ref<llvm::StringRef(llvm::StringRef)>) {
    Out << "parlens";
  }
  static bool isRequired() { return true; }
};

/// `print<NAME>` in a function pipeline.
template <typename Analysis>
struct FunctionPrinterPass
    : llvm::PassInfoMixin<FunctionPrinterPass<Analysis>> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &Analyses);
  static bool isRequired() { return true; }
};

} // namespace parlens

#endif
