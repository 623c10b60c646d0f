#include "MPICallIndex.h"

#include "Slices.h"
#include "SymbolImporter.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace parlens {

static const Use *firstUse(const Value &Symbol) {
  const auto First = Symbol.materialized_use_begin();
  return First == Symbol.use_end() ? nullptr : &*First;
}

static const BasicBlock *blockOf(const Use &Use) {
  const auto *I = dyn_cast<Instruction>(Use.getUser());
  return I ? I->getParent() : nullptr;
}

MPICallIndex::MPICallIndex(const Module &M, const core::Settings &Settings)
    : Symbols(M, Settings),
      LastFunction(const_cast<Function *>(&M.getFunctionList().back())) {
  Watchers.reserve(Symbols.callees().size());
  for (const MPISymbols::Callee &Callee : Symbols.callees()) {
    Watchers.emplace_back(*Callee.Symbol, HasLostCallee);
    const Use *First = firstUse(*Callee.Symbol);
    Fronts.emplace_back(Callee.Symbol, First);
    if (First && Symbols.userOf(*First))
      FrontBlocks.emplace_back(First, blockOf(*First));
    forEachUse(*Callee.Symbol, [&](const Use &Use) {
      ++Uses;
      if (const Function *User = Symbols.userOf(Use))
        Callers.insert(User);
    });
  }
  if (Symbols.usesBindings())
    indexVirtualCalls(M, Settings);
}

void MPICallIndex::indexVirtualCalls(const Module &M,
                                     const core::Settings &Settings) {
  ModuleImporter Importer(M);
  Symbols.importUsers(M, Importer);
  for (const core::VirtualCall &Found :
       core::find_virtual_calls(Settings, Importer.view())) {
    const Instruction &Call = Importer.original(Found.body, Found.instruction);
    VirtualCalls[Call.getFunction()].emplace_back(
        const_cast<Instruction *>(&Call), Found.tally);
    Callers.insert(Call.getFunction());
  }
}

void MPICallIndex::collectCalls(const Function &F,
                                SmallVectorImpl<uint8_t> &Tallies) {
  if (Symbols.isLibraryCode(F) || !mayCallMPI(F))
    return;
  // Taking the cheaper way keeps the cost of all functions together linear.
  constexpr size_t UsesPerBlock = 32;
  if (hasNItemsOrLess(F, Uses / UsesPerBlock))
    walk(F, Tallies);
  else
    search(F, Tallies);

  if (const auto Virtual = VirtualCalls.find(&F); Virtual != VirtualCalls.end())
    for (const auto &[Call, Tally] : Virtual->second)
      if (Call && cast<CallBase>(Call)->isIndirectCall())
        Tallies.push_back(Tally);
}

bool MPICallIndex::mayCallMPI(const Function &F) {
  if (!AreCallersKnown || Callers.contains(&F))
    return true;
  AreCallersKnown =
      all_of(Fronts,
             [](auto It) { return firstUse(*It.first) == It.second; }) &&
      all_of(FrontBlocks,
             [](auto It) { return blockOf(*It.first) == It.second; });
  return !AreCallersKnown;
}

void MPICallIndex::walk(const Function &F, SmallVectorImpl<uint8_t> &Tallies) {
  if (TallyOf.empty())
    for (const auto [Symbol, Tally] : Symbols.callees())
      TallyOf.try_emplace(Symbol, Tally);
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I))
      if (const uint8_t Tally =
              TallyOf.lookup(Call->getCalledOperand()->stripPointerCasts()))
        Tallies.push_back(Tally);
}

void MPICallIndex::search(const Function &F,
                          SmallVectorImpl<uint8_t> &Tallies) const {
  for (const MPISymbols::Callee &Callee : Symbols.callees())
    forEachUse(*Callee.Symbol, [&](const Use &Use) {
      const BasicBlock *Block = blockOf(Use);
      if (Block && Block->getParent() == &F && callThrough(Use))
        Tallies.push_back(Callee.Tally);
    });
}

void MPICallIndex::DeletionWatcher::deleted() {
  *IsDeleted = true;
  CallbackVH::deleted();
}

} // namespace parlens
