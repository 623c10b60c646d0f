#include "Checks.h"

#include "Diagnostics.h"
#include "MPISymbols.h"
#include "Slices.h"
#include "SymbolImporter.h"

using namespace llvm;

namespace parlens {

using FunctionSet = DenseSet<const Function *>;

/// The instructions that any module may spend on bodies that do not lead to
/// MPI. It may spend as many again as the bodies that do lead there have.
constexpr size_t HelperAllowance = 4000;

static size_t sizeOf(const Function &F) {
  size_t Size = 0;
  for (const BasicBlock &Block : F)
    Size += Block.size();
  return Size;
}

static const Function *ownerOf(const Use &Use, const MPISymbols &Symbols) {
  const Function *F = Symbols.userOf(Use);
  return F && !F->isDeclarationForLinker() ? F : nullptr;
}

static FunctionSet findUsers(const MPISymbols &Symbols) {
  FunctionSet Users;
  for (const MPISymbols::Callee &Callee : Symbols.callees())
    forEachUse(*Callee.Symbol, [&](const Use &Use) {
      if (const Function *User = ownerOf(Use, Symbols))
        Users.insert(User);
    });
  return Users;
}

static FunctionSet findUsersOfBarriers(const Module &M) {
  SmallVector<const Function *, 64> Declarations;
  SmallVector<core::Name, 64> Names;
  for (const Function &F : M)
    if (F.isDeclaration()) {
      Declarations.push_back(&F);
      Names.push_back({bytes(F.getName())});
    }
  FunctionSet Users;
  for (const uint32_t Position : core::find_barriers(slice(Names)))
    for (const User *User : Declarations[Position]->users())
      if (const auto *I = dyn_cast<Instruction>(User);
          I && !I->getFunction()->isDeclarationForLinker())
        Users.insert(I->getFunction());
  return Users;
}

/// \p Users, and all that call or refer to them, however indirectly.
static FunctionSet withCallers(const FunctionSet &Users,
                               const MPISymbols &Symbols) {
  FunctionSet Found = Users;
  SmallVector<const GlobalValue *, 32> Pending(Users.begin(), Users.end());
  while (!Pending.empty())
    forEachUse(*Pending.pop_back_val(), [&](const Use &Use) {
      if (const auto *Alias = dyn_cast<GlobalAlias>(Use.getUser()))
        Pending.push_back(Alias);
      else if (const Function *User = ownerOf(Use, Symbols);
               User && Found.insert(User).second)
        Pending.push_back(User);
    });
  return Found;
}

/// Adds the bodies that the imported ones refer to, nearest first.
static void importHelpers(ModuleImporter &Importer, const MPISymbols &Symbols,
                          const FunctionSet &Imported, size_t Budget) {
  for (size_t Next = 0; Budget != 0; ++Next) {
    if (Next == Importer.globals().size())
      Importer.addInitialValues();
    if (Next == Importer.globals().size())
      return;
    const auto *F = dyn_cast<Function>(Importer.globals()[Next]);
    if (!F || F->isDeclarationForLinker() || Imported.contains(F) ||
        Symbols.isLibraryCode(*F))
      continue;
    if (const size_t Size = sizeOf(*F); Size <= Budget) {
      Budget -= Size;
      Importer.addBody(*F);
    }
  }
}

/// The table that holds a function's address need not have been imported, and
/// the core must still know that it can be called from there.
static void markStoredFunctions(ModuleImporter &Importer,
                                const MPISymbols &Symbols) {
  for (const GlobalValue *Global : to_vector(Importer.globals())) {
    if (isa<GlobalVariable>(Global) || Global->isDeclaration() ||
        Symbols.isLibraryCode(*Global))
      continue;
    forEachUse(*Global, [&](const Use &Use) {
      if (isa<GlobalVariable, ConstantAggregate>(Use.getUser()))
        Importer.addSymbolInInitializer(*Global);
    });
  }
}

static void importAround(const Module &M, ModuleImporter &Importer,
                         const MPISymbols &Symbols, const FunctionSet &Users,
                         FunctionSet Starts) {
  Starts.insert(Users.begin(), Users.end());
  const FunctionSet Leading = withCallers(Starts, Symbols);
  size_t Budget = HelperAllowance;
  for (const Function &F : M) {
    if (!Leading.contains(&F))
      continue;
    Budget += sizeOf(F);
    if (!Users.contains(&F))
      Importer.addBody(F);
  }
  importHelpers(Importer, Symbols, Leading, Budget);
}

core::Verdict runChecks(const Module &M, const core::Settings &Settings,
                        core::Report &Report, bool MayCallMPI) {
  FunctionSet WithBarriers = findUsersOfBarriers(M);
  if (!MayCallMPI && WithBarriers.empty())
    return {};
  const MPISymbols Symbols(M, Settings);
  const FunctionSet Users = findUsers(Symbols);
  if (Users.empty() && WithBarriers.empty() && !Symbols.usesBindings())
    return {};
  ModuleImporter Importer(M, /*WithVariables=*/true);
  // With the bindings, this imports every body.
  Symbols.importUsers(M, Importer);
  if (!Symbols.usesBindings())
    importAround(M, Importer, Symbols, Users, std::move(WithBarriers));
  markStoredFunctions(Importer, Symbols);

  core::Verdict Verdict =
      core::report_checks(Report, Settings, Importer.view());
  for (const core::Diagnostic &Finding : Verdict.diagnostics)
    reportFinding(Importer.original(Finding.body, Finding.instruction),
                  Finding);
  return Verdict;
}

} // namespace parlens
