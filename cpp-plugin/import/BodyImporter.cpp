/// \file
/// The part of ModuleImporter that copies instructions.

#include "ModuleImporter.h"
#include "Slices.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace parlens {

static constexpr auto Opcodes = [] {
  constexpr std::pair<unsigned, ir::Opcode> Pairs[] = {
      {Instruction::Alloca, ir::Opcode::Alloca},
      {Instruction::Load, ir::Opcode::Load},
      {Instruction::Store, ir::Opcode::Store},
      {Instruction::AtomicRMW, ir::Opcode::Atomic},
      {Instruction::AtomicCmpXchg, ir::Opcode::Atomic},
      {Instruction::GetElementPtr, ir::Opcode::Offset},
      {Instruction::Ret, ir::Opcode::Return},
      {Instruction::Br, ir::Opcode::Branch},
      {Instruction::Switch, ir::Opcode::Switch},
      {Instruction::Unreachable, ir::Opcode::Unreachable},
      {Instruction::Resume, ir::Opcode::Unreachable},
      {Instruction::PHI, ir::Opcode::Phi},
      {Instruction::Select, ir::Opcode::Select},
      {Instruction::ICmp, ir::Opcode::Compare},
      {Instruction::FCmp, ir::Opcode::Compare},
      {Instruction::Add, ir::Opcode::Add},
      {Instruction::FAdd, ir::Opcode::Add},
      {Instruction::Sub, ir::Opcode::Subtract},
      {Instruction::FSub, ir::Opcode::Subtract},
      {Instruction::Mul, ir::Opcode::Multiply},
      {Instruction::FMul, ir::Opcode::Multiply},
      {Instruction::SDiv, ir::Opcode::Divide},
      {Instruction::FDiv, ir::Opcode::Divide},
      {Instruction::UDiv, ir::Opcode::UnsignedDivide},
      {Instruction::SRem, ir::Opcode::Remainder},
      {Instruction::URem, ir::Opcode::UnsignedRemainder},
      {Instruction::Shl, ir::Opcode::ShiftLeft},
      {Instruction::AShr, ir::Opcode::ShiftRight},
      {Instruction::LShr, ir::Opcode::UnsignedShiftRight},
      {Instruction::And, ir::Opcode::And},
      {Instruction::Or, ir::Opcode::Or},
      {Instruction::Xor, ir::Opcode::Xor},
      {Instruction::FNeg, ir::Opcode::Negate},
      {Instruction::Trunc, ir::Opcode::Truncate},
      {Instruction::ZExt, ir::Opcode::ZeroExtend},
      {Instruction::SExt, ir::Opcode::SignExtend},
      {Instruction::SIToFP, ir::Opcode::ToFloat},
      {Instruction::UIToFP, ir::Opcode::ToFloat},
      {Instruction::FPToSI, ir::Opcode::ToInteger},
      {Instruction::FPToUI, ir::Opcode::ToInteger},
      {Instruction::PtrToInt, ir::Opcode::Copy},
      {Instruction::IntToPtr, ir::Opcode::Copy},
      {Instruction::AddrSpaceCast, ir::Opcode::Copy},
      {Instruction::FPExt, ir::Opcode::Copy},
      {Instruction::FPTrunc, ir::Opcode::Copy},
      {Instruction::Freeze, ir::Opcode::Copy},
      {Instruction::ExtractValue, ir::Opcode::Extract},
      {Instruction::InsertValue, ir::Opcode::Insert},
      {Instruction::Call, ir::Opcode::Call},
      {Instruction::Invoke, ir::Opcode::Call},
      {Instruction::CallBr, ir::Opcode::Call},
  };
  std::array<ir::Opcode, Instruction::OtherOpsEnd> Table{};
  for (const auto &[Theirs, Ours] : Pairs)
    Table[Theirs] = Ours;
  return Table;
}();

static ir::Opcode opcodeOf(const Instruction &I) {
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I)) {
    if (Intrinsic->isLifetimeStartOrEnd())
      return Intrinsic->getIntrinsicID() == Intrinsic::lifetime_start
                 ? ir::Opcode::LifetimeStart
                 : ir::Opcode::LifetimeEnd;
    if (Intrinsic->isDebugOrPseudoInst())
      return ir::Opcode::Marker;
  }
  return I.getType()->isVectorTy() && !isa<LoadInst, CallBase>(I)
             ? ir::Opcode::Other
             : Opcodes[I.getOpcode()];
}

static ir::Category categoryOf(const Type &Type) {
  if (Type.isIntegerTy())
    return Type.getIntegerBitWidth() <= 64 ? ir::Category::Integer
                                           : ir::Category::Other;
  if (Type.isPointerTy())
    return ir::Category::Pointer;
  if (Type.isFloatingPointTy())
    return ir::Category::Float;
  return Type.isAggregateType() ? ir::Category::Aggregate : ir::Category::Other;
}

ir::Instruction ModuleImporter::importInstruction(const Instruction &I,
                                                  ImportedBody &Body) {
  ir::Instruction Copy{};
  Copy.opcode = opcodeOf(I);
  Copy.first_operand = Body.Operands.size();
  Copy.object_type = Copy.base_type = NoIndex;
  const bool CanBeReported =
      I.isTerminator() || isa<CallBase, LoadInst, StoreInst, AtomicRMWInst>(I);
  Copy.location =
      CanBeReported ? locationIndex(I.getDebugLoc().get()) : NoIndex;

  Type *Subject = isa<StoreInst, CmpInst, ZExtInst, SExtInst>(I)
                      ? I.getOperand(0)->getType()
                      : I.getType();
  if (const auto *Alloca = dyn_cast<AllocaInst>(&I)) {
    Subject = Alloca->getAllocatedType();
    Copy.object_type = Types.indexOf(Subject);
  }
  Copy.category = categoryOf(*Subject);
  Copy.bits = Copy.category == ir::Category::Integer
                  ? Subject->getIntegerBitWidth()
                  : 64;
  Copy.size = std::min<uint64_t>(Types.sizeOf(Subject), NoIndex);
  importOperands(I, Copy, Body);
  return Copy;
}

void ModuleImporter::importOperands(const Instruction &I, ir::Instruction &Copy,
                                    ImportedBody &Body) {
  std::vector<ir::Operand> &Operands = Body.Operands;
  const auto Add = [&](const Value *Operand) {
    Operands.push_back(importOperand(*Operand));
  };
  if (const auto *Call = dyn_cast<CallBase>(&I)) {
    if (I.isLifetimeStartOrEnd())
      return Add(Call->getArgOperand(Call->arg_size() - 1));
    for_each(Call->args(), Add);
    Add(Call->getCalledOperand());
    if (Call->isIndirectCall())
      Copy.receiver_size =
          Call->getParamDereferenceableBytes(Call->hasStructRetAttr() ? 1 : 0);
  } else if (Copy.opcode == ir::Opcode::Offset) {
    const auto &GEP = cast<GetElementPtrInst>(I);
    importOffset(GEP, Operands);
    Copy.base_type = Types.indexOf(GEP.getSourceElementType());
    Copy.object_type = Types.indexOf(GEP.getResultElementType());
  } else if (const auto *Branch = dyn_cast<BranchInst>(&I)) {
    if (Branch->isConditional())
      Add(Branch->getCondition());
  } else if (const auto *Switch = dyn_cast<SwitchInst>(&I)) {
    Add(Switch->getCondition());
    for (const auto &Case : Switch->cases())
      Add(Case.getCaseValue());
  } else if (const auto *Phi = dyn_cast<PHINode>(&I)) {
    for (const Use &Incoming : Phi->incoming_values()) {
      Add(Incoming);
      Operands.push_back(integerOperand(
          Body.Graph.positionOf(*Phi->getIncomingBlock(Incoming))));
    }
  } else {
    for_each(I.operand_values(), Add);
    if (const auto *Comparison = dyn_cast<CmpInst>(&I)) {
      Copy.predicate = Comparison->getPredicate();
    } else if (const auto *Extract = dyn_cast<ExtractValueInst>(&I)) {
      Operands.push_back(integerOperand(
          offsetOf(I.getOperand(0)->getType(), Extract->getIndices())));
    } else if (const auto *Insert = dyn_cast<InsertValueInst>(&I)) {
      Operands.push_back(
          integerOperand(offsetOf(I.getType(), Insert->getIndices())));
      Operands.push_back(
          integerOperand(Types.sizeOf(I.getOperand(1)->getType())));
    }
  }
}

void ModuleImporter::importOffset(const GetElementPtrInst &GEP,
                                  std::vector<ir::Operand> &Operands) {
  Operands.push_back(importOperand(*GEP.getPointerOperand()));
  const size_t Bytes = Operands.size();
  Operands.emplace_back();
  uint64_t Sum = 0;
  for (auto Step = gep_type_begin(GEP); Step != gep_type_end(GEP); ++Step) {
    const ir::Operand Index = importOperand(*Step.getOperand());
    if (StructType *Structure = Step.getStructTypeOrNull())
      Sum += offsetOf(Structure, static_cast<unsigned>(Index.value));
    else if (Index.kind == ir::OperandKind::Integer)
      Sum += Index.value * Types.sizeOf(Step.getIndexedType());
    else
      Operands.insert(
          Operands.end(),
          {Index, integerOperand(Types.sizeOf(Step.getIndexedType()))});
  }
  Operands[Bytes] = integerOperand(Sum);
}

void ModuleImporter::importVariables(const Instruction &I, ImportedBody &Body) {
  for (const DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
    const auto *Alloca =
        Record.getType() == DbgVariableRecord::LocationType::Value
            ? nullptr
            : dyn_cast_or_null<AllocaInst>(Record.getAddress());
    if (!Alloca || Record.getExpression()->getNumElements() != 0)
      continue;
    ir::Instruction &Copy = Body.Instructions[Positions.lookup(Alloca)];
    if (Copy.base_type == NoIndex) {
      Copy.base_type = Types.indexOf(*Record.getVariable());
      Copy.location = locationIndex(Record.getDebugLoc().get());
    }
  }
}

uint32_t ModuleImporter::locationIndex(const DILocation *Location) {
  if (!Location)
    return NoIndex;
  if (std::exchange(LastLocation, Location) == Location)
    return LastLocationIndex;
  LastLocationIndex = Locations.size();
  for (; Location; Location = Location->getInlinedAt()) {
    const auto [Scope, IsNew] =
        Indices.try_emplace(Location->getRawScope(), Scopes.size());
    if (IsNew)
      Scopes.push_back({bytes(Location->getDirectory()),
                        bytes(Location->getFilename()),
                        bytes(Location->getSubprogramLinkageName())});
    const uint32_t Next =
        Location->getInlinedAt() ? Locations.size() + 1 : NoIndex;
    Locations.push_back(
        {Scope->second, Location->getLine(), Location->getColumn(), Next});
  }
  return LastLocationIndex;
}

} // namespace parlens
