#include "ModuleImporter.h"

#include "Slices.h"
#include "SymbolImporter.h"

using namespace llvm;

namespace parlens {

void ModuleImporter::addBody(const Function &F) {
  ImportedBody &Body = Storage.emplace_back();
  Body.Graph.import(F, [&](const BasicBlock &Block) {
    for (const Instruction &I : Block)
      Body.Originals.push_back(&I);
    return Body.Originals.size();
  });
  const size_t Count = Body.Originals.size();
  Positions = decltype(Positions)(Count);
  for (const auto [Position, I] : enumerate(Body.Originals))
    Positions.try_emplace(I, Position);
  Body.Instructions.reserve(Count);
  Body.Operands.reserve(2 * Count);
  for (const Instruction *I : Body.Originals)
    Body.Instructions.push_back(importInstruction(*I, Body));
  if (WithVariables && F.getSubprogram())
    for (const Instruction *I : Body.Originals)
      importVariables(*I, Body);
  Bodies.push_back({addSymbol(F), slice(Body.Graph.Blocks),
                    slice(Body.Graph.Successors), slice(Body.Instructions),
                    slice(Body.Operands)});
}

void ModuleImporter::addEverything() {
  for (const GlobalValue &Global : M.global_values()) {
    addSymbol(Global);
    if (!isa<GlobalVariable>(Global))
      forEachUse(Global, [&](const Use &Use) {
        if (isa<GlobalVariable, ConstantAggregate>(Use.getUser()))
          addSymbolInInitializer(Global);
      });
  }
  for (const Function &F : M)
    if (!F.isDeclarationForLinker())
      addBody(F);
}

uint32_t ModuleImporter::addSymbol(const GlobalValue &Global) {
  const auto [Entry, IsNew] = Indices.try_emplace(&Global, Symbols.size());
  const uint32_t Index = Entry->second;
  if (!IsNew)
    return Index;
  Symbols.push_back(importSymbol(Global));
  Globals.push_back(&Global);
  if (const auto *F = dyn_cast<Function>(&Global))
    Symbols[Index].facts.pointers = pointerParameters(*F);
  if (isa<GlobalAlias>(Global) && Global.getAliaseeObject()) {
    const uint32_t Aliasee = addSymbol(*Global.getAliaseeObject());
    Symbols[Index].facts.aliasee = Aliasee;
  }
  return Index;
}

void ModuleImporter::addSymbolInInitializer(const GlobalValue &Global) {
  SymbolsInInitializers.push_back(addSymbol(Global));
}

void ModuleImporter::addInitialValues() {
  for (; GlobalsWithValues < Globals.size(); ++GlobalsWithValues) {
    const auto *Variable = dyn_cast<GlobalVariable>(Globals[GlobalsWithValues]);
    if (!Variable)
      continue;
    ir::SymbolFacts Facts = Symbols[GlobalsWithValues].facts;
    Facts.object_type = Types.indexOf(Variable->getValueType());
    Facts.size =
        std::min<uint64_t>(Types.sizeOf(Variable->getValueType()), NoIndex);
    Facts.is_constant = Variable->isConstant();
    if (Variable->hasInitializer() && !Variable->isExternallyInitialized())
      Facts.initial = importOperand(*Variable->getInitializer());
    SmallVector<DIGlobalVariableExpression *, 1> Described;
    if (WithVariables)
      Variable->getDebugInfo(Described);
    if (Described.size() == 1 &&
        Described[0]->getExpression()->getNumElements() == 0)
      Facts.variable = Types.indexOf(*Described[0]->getVariable());
    Symbols[GlobalsWithValues].facts = Facts;
  }
}

ir::Module ModuleImporter::view() {
  addInitialValues();
  return {slice(Symbols),     slice(Bodies),
          slice(Types.Types), slice(Types.Fields),
          slice(Pieces),      slice(Scopes),
          slice(Locations),   slice(SymbolsInInitializers)};
}

} // namespace parlens
