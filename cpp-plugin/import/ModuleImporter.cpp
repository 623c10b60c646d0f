#include "ModuleImporter.h"

#include "Slices.h"
#include "SymbolImporter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace parlens {

static constexpr ir::Operand OtherOperand{ir::OperandKind::Other, 0, 0};

static ir::Operand integerOperand(const APInt &Integer) {
  // LLVM would read the `i1` true as -1.
  const std::optional<int64_t> Value = Integer.getBitWidth() == 1
                                           ? Integer.getBoolValue()
                                           : Integer.trySExtValue();
  return Value ? ir::Operand{ir::OperandKind::Integer, 0, *Value}
               : OtherOperand;
}

void ModuleImporter::addBody(const Function &F) {
  ImportedBody &Body = Storage.emplace_back(F);
  std::vector<const Instruction *> &InOrder = Originals.emplace_back();
  Positions.clear();
  for (const Instruction &I : instructions(F)) {
    Positions.try_emplace(&I, InOrder.size());
    InOrder.push_back(&I);
  }
  for (const auto [I, Copy] : zip(InOrder, Body.Instructions))
    addDetails(*I, Copy, Body.Operands);
  Bodies.push_back(Body.view(symbolIndex(F)));
}

void ModuleImporter::addSymbolInInitializer(const GlobalValue &Global) {
  SymbolsInInitializers.push_back(symbolIndex(Global));
}

ir::Module ModuleImporter::view() const {
  return {slice(Symbols), slice(Bodies), slice(Types), slice(Locations),
          slice(SymbolsInInitializers)};
}

void ModuleImporter::addDetails(const Instruction &I, ir::Instruction &Copy,
                                std::vector<ir::Operand> &Operands) {
  Copy.first_operand = Operands.size();
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    for (const Value *Argument : Call->args())
      Operands.push_back(importOperand(*Argument));
    Operands.push_back(importOperand(*Call->getCalledOperand()));
    Copy.location = locationIndex(I.getDebugLoc().get());
    if (Call->isIndirectCall())
      Copy.receiver_size =
          Call->getParamDereferenceableBytes(Call->hasStructRetAttr() ? 1 : 0);
  } else if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
    APInt Offset(Layout.getIndexSizeInBits(GEP->getAddressSpace()), 0);
    const bool IsConstant = GEP->accumulateConstantOffset(Layout, Offset);
    Operands.push_back(importOperand(*GEP->getPointerOperand()));
    Operands.push_back(IsConstant ? integerOperand(Offset) : OtherOperand);
    Copy.base_type = typeIndex(GEP->getSourceElementType());
    Copy.object_type = typeIndex(GEP->getResultElementType());
  } else {
    for (const Value *Operand : I.operand_values())
      Operands.push_back(importOperand(*Operand));
    if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
      Copy.object_type = typeIndex(Alloca->getAllocatedType());
  }
}

ir::Operand ModuleImporter::importOperand(const Value &Value) {
  if (const auto *I = dyn_cast<Instruction>(&Value))
    return {ir::OperandKind::Instruction, Positions.lookup(I), 0};
  if (const auto *Parameter = dyn_cast<Argument>(&Value))
    return {ir::OperandKind::Argument, Parameter->getArgNo(), 0};
  if (const auto *Integer = dyn_cast<ConstantInt>(&Value))
    return integerOperand(Integer->getValue());
  // An alias keeps its own name, which the stripping below would lose.
  if (const auto *Global = dyn_cast<GlobalValue>(&Value))
    return {ir::OperandKind::Symbol, symbolIndex(*Global), 0};

  const auto *Expression = dyn_cast<ConstantExpr>(&Value);
  if (!Expression)
    return OtherOperand;
  ir::Operand Base = importOperand(*Expression->getOperand(0));
  if (Expression->isCast())
    return Base.kind == ir::OperandKind::Symbol ? Base : OtherOperand;
  const auto *GEP = dyn_cast<GEPOperator>(Expression);
  if (!GEP || Base.kind != ir::OperandKind::Symbol)
    return OtherOperand;
  APInt Offset(Layout.getIndexSizeInBits(GEP->getPointerAddressSpace()), 0);
  if (!GEP->accumulateConstantOffset(Layout, Offset))
    return OtherOperand;
  Base.value = (Offset.sextOrTrunc(64) + Base.value).getSExtValue();
  return Base;
}

uint32_t ModuleImporter::symbolIndex(const GlobalValue &Global) {
  const auto [Entry, IsNew] = Indices.try_emplace(&Global, Symbols.size());
  const uint32_t Index = Entry->second;
  if (!IsNew)
    return Index;
  Symbols.push_back(importSymbol(Global));

  if (const auto *Variable = dyn_cast<GlobalVariable>(&Global)) {
    Symbols[Index].object_type = typeIndex(Variable->getValueType());
    if (Variable->isConstant() && Variable->hasDefinitiveInitializer())
      if (const auto *Value =
              dyn_cast<ConstantInt>(Variable->getInitializer())) {
        const ir::Operand Integer = integerOperand(Value->getValue());
        Symbols[Index].has_value = Integer.kind == ir::OperandKind::Integer;
        Symbols[Index].value = Integer.value;
      }
  } else if (isa<GlobalAlias>(Global) && Global.getAliaseeObject()) {
    const uint32_t Aliasee = symbolIndex(*Global.getAliaseeObject());
    Symbols[Index].aliasee = Aliasee;
  }
  return Index;
}

uint32_t ModuleImporter::typeIndex(const Type *Type) {
  while (Type->isArrayTy())
    Type = Type->getArrayElementType();
  const auto *Structure = dyn_cast<StructType>(Type);
  if (!Structure || !Structure->hasName())
    return NoIndex;
  const auto [Entry, IsNew] = Indices.try_emplace(Structure, Types.size());
  if (IsNew)
    Types.push_back({bytes(Structure->getName())});
  return Entry->second;
}

uint32_t ModuleImporter::locationIndex(const DILocation *Location) {
  const uint32_t First = Location ? Locations.size() : NoIndex;
  for (; Location; Location = Location->getInlinedAt()) {
    const uint32_t Next =
        Location->getInlinedAt() ? Locations.size() + 1 : NoIndex;
    Locations.push_back({bytes(Location->getFilename()),
                         bytes(Location->getSubprogramLinkageName()),
                         Location->getLine(), Location->getColumn(), Next});
  }
  return First;
}

} // namespace parlens
