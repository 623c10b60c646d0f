/// \file
/// The command's way into the importer.

#include "KindImporter.h"
#include "ModuleImporter.h"
#include "Slices.h"
#include "SymbolImporter.h"
#include "parlens-core/src/bridge/mod.rs.h"

using namespace llvm;
using namespace parlens;

extern "C" void parlensNameOpcodes() { nameOpcodes(); }

/// Has the core write all of a module to standard output.
extern "C" bool parlensExportModule(LLVMModuleRef Handle) {
  const Module &M = *unwrap(Handle);
  ModuleImporter Importer(M, /*WithVariables=*/true);
  Importer.addEverything();
  std::vector<InstructionCounts> Counts;
  Counts.reserve(M.size());
  for (const Function &F : M)
    if (!F.isDeclarationForLinker())
      Counts.push_back(countInstructions(F));
  auto [Externals, Declarations] = ImportedDeclarations(M);
  for (auto [F, Declaration] : zip(Externals, Declarations))
    Declaration.attributes = importAttributes(*F);

  ir::Scope Source{{}, bytes(M.getSourceFileName()), {}};
  if (const auto Units = M.debug_compile_units(); hasSingleElement(Units))
    Source = {bytes(Units.begin()->getDirectory()),
              bytes(Units.begin()->getFilename()),
              {}};
  return core::send_unit(Source, Importer.view(), slice(Declarations),
                         slice(Counts));
}
