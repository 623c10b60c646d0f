#include "Diagnostics.h"

#include "Slices.h"
#include "parlens-core/src/bridge/mod.rs.h"
#include "llvm/Config/llvm-config.h"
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

static void report(const Module &M, StringRef Message,
                   DiagnosticSeverity Severity) {
  const bool IsOldFlang =
      LLVM_VERSION_MAJOR < 22 && M.getSourceFileName() == "FIRModule";
  if (!IsOldFlang) {
    M.getContext().diagnose(PluginMessage(Message, Severity));
    return;
  }
  // That compiler drops a plugin's diagnostics, and so would not fail either.
  errs() << LLVMContext::getDiagnosticMessagePrefix(Severity)
         << ": parlens: " << Message << "\n";
  if (Severity == DS_Error) {
    sys::RunInterruptHandlers();
    std::exit(EXIT_FAILURE);
  }
}

void reportError(const Module &M, StringRef Message) {
  report(M, Message, DS_Error);
}

void reportCoreFailure(const Module &M) {
  if (const rust::String Failure = core::take_failure(); !Failure.empty())
    report(M, text(Failure), DS_Warning);
}

} // namespace parlens
