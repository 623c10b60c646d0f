/// \file
/// The part of ModuleImporter that copies operands.

#include "ModuleImporter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace parlens {

static constexpr ir::Operand OtherOperand{ir::OperandKind::Other, 0, 0};
/// A larger table of constants says nothing that the core can use.
static constexpr size_t MaxPieces = 256;

ir::Operand ModuleImporter::importOperand(const Value &Value) {
  if (const auto *I = dyn_cast<Instruction>(&Value))
    return {ir::OperandKind::Instruction, Positions.lookup(I), 0};
  if (const auto *Parameter = dyn_cast<Argument>(&Value))
    return {ir::OperandKind::Argument, Parameter->getArgNo(), 0};
  if (Value.getType()->isVectorTy())
    return OtherOperand;
  if (const auto *Integer = dyn_cast<ConstantInt>(&Value)) {
    // LLVM would read the `i1` true as -1.
    const std::optional<int64_t> Number =
        Integer->getBitWidth() == 1 ? Integer->getZExtValue()
                                    : Integer->getValue().trySExtValue();
    return Number ? integerOperand(*Number) : OtherOperand;
  }
  if (const auto *Global = dyn_cast<GlobalValue>(&Value))
    return {ir::OperandKind::Symbol, addSymbol(*Global), 0};
  if (isa<ConstantPointerNull>(Value))
    return integerOperand(0);
  if (isa<UndefValue>(Value))
    return {ir::OperandKind::Undefined, 0, 0};
  if (const auto *Float = dyn_cast<ConstantFP>(&Value);
      Float && (Value.getType()->isDoubleTy() || Value.getType()->isFloatTy()))
    return {ir::OperandKind::Float, 0,
            bit_cast<int64_t>(Float->getValueAPF().convertToDouble())};
  if (const auto *Expression = dyn_cast<ConstantExpr>(&Value))
    return importExpression(*Expression);
  if (isa<Constant>(Value) && Value.getType()->isAggregateType())
    return importAggregate(cast<Constant>(Value));
  return OtherOperand;
}

ir::Operand ModuleImporter::importExpression(const ConstantExpr &Expression) {
  ir::Operand Base = importOperand(*Expression.getOperand(0));
  if (Base.kind != ir::OperandKind::Symbol &&
      Base.kind != ir::OperandKind::Integer)
    return OtherOperand;
  if (Expression.isCast())
    return Base;
  // flang 19 leaves the size of an array as a product of constants.
  if (Expression.getOpcode() == Instruction::Mul) {
    const ir::Operand Factor = importOperand(*Expression.getOperand(1));
    return Base.kind == ir::OperandKind::Integer && Factor.kind == Base.kind
               ? integerOperand(static_cast<uint64_t>(Base.value) *
                                Factor.value)
               : OtherOperand;
  }
  const auto *GEP = dyn_cast<GEPOperator>(&Expression);
  if (!GEP)
    return OtherOperand;
  APInt Offset(Layout.getIndexSizeInBits(GEP->getPointerAddressSpace()), 0);
  if (!GEP->accumulateConstantOffset(Layout, Offset))
    return OtherOperand;
  Base.value = (Offset.sextOrTrunc(64) + Base.value).getSExtValue();
  return Base;
}

ir::Operand ModuleImporter::importAggregate(const Constant &Aggregate) {
  const size_t First = Pieces.size();
  if (addPieces(Aggregate, 0, First + MaxPieces))
    return {ir::OperandKind::Aggregate, static_cast<uint32_t>(First),
            static_cast<int64_t>(Pieces.size() - First)};
  Pieces.resize(First);
  return OtherOperand;
}

bool ModuleImporter::addPieces(const Constant &Part, uint64_t Offset,
                               size_t Limit) {
  Type *Type = Part.getType();
  if (Part.isNullValue() || isa<UndefValue>(Part))
    return true;
  if (!Type->isAggregateType()) {
    const ir::Operand Value = importOperand(Part);
    Pieces.push_back({static_cast<uint32_t>(Offset),
                      static_cast<uint32_t>(Types.sizeOf(Type)), Value});
    return Pieces.size() <= Limit && isUInt<32>(Offset);
  }
  const uint64_t Count = Type->isArrayTy() ? Type->getArrayNumElements()
                                           : Type->getStructNumElements();
  if (Count > MaxPieces || Types.sizeOf(Type) == 0)
    return false;
  // Asking a string for its elements would create constants in the module.
  if (const auto *Data = dyn_cast<ConstantDataArray>(&Part)) {
    const auto Size = static_cast<uint32_t>(Data->getElementByteSize());
    if (!Data->getElementType()->isIntegerTy())
      return false;
    for (uint32_t Position = 0; Position < Count; ++Position)
      Pieces.push_back(
          {static_cast<uint32_t>(Offset) + Position * Size, Size,
           integerOperand(Data->getElementAsAPInt(Position).getSExtValue())});
    return Pieces.size() <= Limit;
  }
  return all_of(Part.operands(), [&](const Use &Element) {
    return addPieces(*cast<Constant>(Element),
                     Offset + offsetOf(Type, Element.getOperandNo()), Limit);
  });
}

uint64_t ModuleImporter::offsetOf(Type *Aggregate,
                                  ArrayRef<unsigned> Path) const {
  uint64_t Offset = 0;
  for (const unsigned Position : Path) {
    auto *Structure = dyn_cast<StructType>(Aggregate);
    if (Types.sizeOf(Aggregate) == 0)
      break;
    Aggregate = Aggregate->getContainedType(Structure ? Position : 0);
    Offset += Structure ? Layout.getStructLayout(Structure)
                              ->getElementOffset(Position)
                              .getFixedValue()
                        : Position * Types.sizeOf(Aggregate);
  }
  return Offset;
}

} // namespace parlens
