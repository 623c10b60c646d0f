#include "MPISymbols.h"

#include "Slices.h"
#include "SymbolImporter.h"
#include "llvm/IR/ValueSymbolTable.h"

using namespace llvm;

namespace parlens {

/// The symbols whose names the core cannot rule out, and all aliases.
static SmallVector<const GlobalValue *, 64>
findCandidates(const Module &M, const core::Settings &Settings) {
  // The symbol table has the names at hand. Asking each function for its name
  // would cost a hash lookup and two more cache misses.
  const ValueSymbolTable &Table = M.getValueSymbolTable();
  SmallVector<const Value *, 128> Values;
  SmallVector<core::Name, 128> Names;
  Values.reserve(Table.size());
  Names.reserve(Table.size());
  for (const ValueName &Entry : Table) {
    Values.push_back(Entry.getValue());
    Names.push_back({bytes(Entry.getKey())});
  }
  SmallVector<uint32_t, 128> Chosen(Names.size());
  Chosen.truncate(
      core::find_candidates(Settings, slice(Names), mutableSlice(Chosen)));

  SmallVector<const GlobalValue *, 64> Candidates;
  for (const uint32_t Position : Chosen)
    if (!isa<GlobalAlias>(Values[Position]))
      Candidates.push_back(cast<GlobalValue>(Values[Position]));
  for (const GlobalAlias &Alias : M.aliases())
    Candidates.push_back(&Alias);
  return Candidates;
}

MPISymbols::MPISymbols(const Module &M, const core::Settings &Settings) {
  const SmallVector<const GlobalValue *, 64> Candidates =
      findCandidates(M, Settings);
  SmallVector<ir::Symbol, 64> Imported;
  for (const GlobalValue *Global : Candidates)
    Imported.push_back(importSymbol(*Global));
  for (const auto [Position, Global] : enumerate(Candidates))
    if (isa<GlobalAlias>(Global) && Global->getAliaseeObject()) {
      Imported[Position].facts.aliasee = Imported.size();
      Imported.push_back(importSymbol(*Global->getAliaseeObject()));
    }

  SmallVector<core::Interest, 64> Interests(Candidates.size());
  core::find_interests(Settings, slice(Imported), mutableSlice(Interests));
  for (const auto [Global, Interest] : zip(Candidates, Interests))
    if (Interest.is_library_code)
      LibraryCode.insert(Global);
    else if (isa<GlobalVariable>(Global))
      Variables.push_back(Global);
  for (const auto [Global, Interest] : zip(Candidates, Interests)) {
    UsesBindings |= Interest.takes_binding;
    if (Interest.is_binding && !UsesBindings)
      forEachUse(*Global, [&](const Use &Use) {
        UsesBindings |= userOf(Use) != nullptr;
      });
  }
  for (const auto [Global, Interest] : zip(Candidates, Interests))
    if (Interest.tally != 0 && (UsesBindings || !Interest.is_binding))
      Callees.push_back({Global, Interest.tally});
}

void MPISymbols::importUsers(const Module &M, ModuleImporter &Importer) const {
  DenseSet<const Function *> Users;
  for (const Callee &Callee : Callees)
    forEachUse(*Callee.Symbol, [&](const Use &Use) {
      if (isa<GlobalVariable, ConstantAggregate>(Use.getUser()))
        Importer.addSymbolInInitializer(*Callee.Symbol);
      else if (const Function *User = userOf(Use))
        Users.insert(User);
    });
  if (Users.empty() && !UsesBindings)
    return;
  for (const GlobalValue *Variable : Variables)
    Importer.addSymbol(*Variable);
  // Any function can make a virtual call to the bindings.
  for (const Function &F : M)
    if (!F.isDeclarationForLinker() && (UsesBindings || Users.contains(&F)))
      Importer.addBody(F);
}

} // namespace parlens
