#include "MPISymbols.h"

#include "Slices.h"
#include "SymbolImporter.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace parlens {

MPISymbols::MPISymbols(const Module &M, const core::Settings &Settings) {
  SmallVector<const GlobalValue *, 128> Globals;
  SmallVector<ir::Symbol, 128> Imported;
  const auto Add = [&](const GlobalValue &Global) {
    Globals.push_back(&Global);
    Imported.push_back(importSymbol(Global));
  };
  for (const Function &F : M)
    Add(F);
  for (const GlobalVariable &Variable : M.globals())
    if (!Variable.hasInitializer())
      Add(Variable);
  for (const GlobalAlias &Alias : M.aliases()) {
    Add(Alias);
    if (const GlobalObject *Aliasee = Alias.getAliaseeObject()) {
      Imported.back().aliasee = Imported.size();
      Add(*Aliasee);
    }
  }

  SmallVector<core::Interest, 128> Answers(Imported.size());
  core::find_interests(Settings, slice(Imported), mutableSlice(Answers));
  for (const auto [Global, Interest] : zip(Globals, Answers)) {
    UsesBindings |= Interest.takes_binding;
    if ((Interest.tally != 0 || Interest.is_binding) &&
        Interests.try_emplace(Global, Interest).second)
      Symbols.emplace_back(*Global, Interest, HasLostSymbol);
  }

  SearchLength = Symbols.size();
  for (const Watched &Symbol : Symbols)
    forEachUse(Symbol.symbol(), [&](const Use &Use) {
      ++SearchLength;
      if (const auto *User = dyn_cast<Instruction>(Use.getUser()))
        UsesBindings |= Symbol.Interest.is_binding && User->getParent() &&
                        !isBinding(*User->getFunction());
    });
  if (!M.empty())
    LastFunction = const_cast<Function *>(&M.getFunctionList().back());
}

/// Keeps the cost of all functions together linear, however many calls to MPI
/// the module has.
bool MPISymbols::isFasterToWalk(const Function &F) const {
  constexpr size_t UsesPerBlock = 32;
  return hasNItemsOrLess(F, SearchLength / UsesPerBlock);
}

void MPISymbols::collectCalls(const Function &F,
                              SmallVectorImpl<uint8_t> &Tallies) const {
  if (isBinding(F))
    return;
  if (isFasterToWalk(F)) {
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const uint8_t Tally =
                Interests.lookup(Call->getCalledOperand()->stripPointerCasts())
                    .tally)
          Tallies.push_back(Tally);
    return;
  }
  for (const Watched &Symbol : Symbols)
    if (const uint8_t Tally = Symbol.Interest.tally)
      forEachUse(Symbol.symbol(), [&](const Use &Use) {
        const CallBase *Call = callThrough(Use);
        if (Call && Call->getParent() && Call->getParent()->getParent() == &F)
          Tallies.push_back(Tally);
      });
}

void MPISymbols::importUsers(const Module &M, ModuleImporter &Importer) const {
  DenseSet<const Function *> Users;
  for (const Watched &Symbol : Symbols)
    forEachUse(Symbol.symbol(), [&](const Use &Use) {
      const User *User = Use.getUser();
      if (const auto *I = dyn_cast<Instruction>(User))
        Users.insert(I->getParent() ? I->getFunction() : nullptr);
      else if (isa<GlobalVariable, ConstantAggregate>(User))
        Importer.addSymbolInInitializer(cast<GlobalValue>(Symbol.symbol()));
    });
  // Any function can make a virtual call to the bindings.
  for (const Function &F : M)
    if (!F.isDeclarationForLinker() &&
        (UsesBindings || (Users.contains(&F) && !isBinding(F))))
      Importer.addBody(F);
}

MPISymbols::Watched::Watched(const GlobalValue &Global, core::Interest Interest,
                             bool &HasLostSymbol)
    : CallbackVH(&Global), Interest(Interest), HasLostSymbol(&HasLostSymbol) {}

void MPISymbols::Watched::deleted() {
  *HasLostSymbol = true;
  CallbackVH::deleted();
}

} // namespace parlens
