#include "Diagnostics.h"

#include "Slices.h"
#include "parlens-core/src/bridge/mod.rs.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace parlens {
namespace {

class PluginMessage : public DiagnosticInfo {
public:
  PluginMessage(StringRef Message, DiagnosticSeverity Severity)
      : DiagnosticInfo(kind(), Severity), Message(Message) {}

  void print(DiagnosticPrinter &Printer) const override {
    Printer << "parlens: " << Message;
  }

private:
  static int kind() {
    static const int Kind = getNextAvailablePluginDiagnosticKind();
    return Kind;
  }

  StringRef Message;
};

} // namespace

static bool isOldFlang(const Module &M) {
  return LLVM_VERSION_MAJOR < 22 && M.getSourceFileName() == "FIRModule";
}

void exitWithFailure() {
  // This removes the host's unfinished output files.
  sys::RunInterruptHandlers();
  std::exit(EXIT_FAILURE);
}

static void report(const Module &M, StringRef Message,
                   DiagnosticSeverity Severity) {
  if (!isOldFlang(M)) {
    M.getContext().diagnose(PluginMessage(Message, Severity));
    return;
  }
  // That compiler drops a plugin's diagnostics, and so would not fail either.
  errs() << LLVMContext::getDiagnosticMessagePrefix(Severity)
         << ": parlens: " << Message << "\n";
  if (Severity == DS_Error)
    exitWithFailure();
}

void reportError(const Module &M, StringRef Message) {
  report(M, Message, DS_Error);
}

void reportFinding(const Instruction &I, const core::Diagnostic &Finding) {
  // Hosts drop a plugin's note, or take it as part of the diagnostic before it.
  if (!Finding.is_warning || isOldFlang(*I.getModule())) {
    errs() << text(Finding.in_full);
    return;
  }
  const DILocation *Location = I.getDebugLoc();
  while (Location && (Location->getLine() != Finding.line ||
                      Location->getColumn() != Finding.column))
    Location = Location->getInlinedAt();
  // This is the kind of warning that has a caret and a -W flag in clang.
  DiagnosticInfoOptimizationFailure Warning("parlens", "Finding",
                                            DebugLoc(Location), I.getParent());
  Warning << text(Finding.message);
  I.getContext().diagnose(Warning);
}

void reportCoreFailure(const Module &M) {
  if (const rust::String Failure = core::take_failure(); !Failure.empty())
    report(M, text(Failure), DS_Warning);
}

} // namespace parlens
