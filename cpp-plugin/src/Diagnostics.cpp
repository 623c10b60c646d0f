#include "Diagnostics.h"

#include "Slices.h"
#include "parlens-core/src/bridge/mod.rs.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"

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

void reportError(const Module &M, StringRef Message) {
  M.getContext().diagnose(PluginMessage(Message, DS_Error));
}

void reportCoreFailure(const Module &M) {
  if (const rust::String Failure = core::take_failure(); !Failure.empty())
    M.getContext().diagnose(PluginMessage(text(Failure), DS_Warning));
}

} // namespace parlens
