#include "TypeImporter.h"

#include "Slices.h"
#include "llvm/BinaryFormat/Dwarf.h"

using namespace llvm;

namespace parlens {

uint64_t TypeImporter::sizeOf(Type *Type) const {
  return Type->isSized() && !Type->isScalableTy()
             ? Layout.getTypeAllocSize(Type).getFixedValue()
             : 0;
}

uint32_t TypeImporter::indexOf(Type *Type) {
  if (const auto Known = Indices.find(Type); Known != Indices.end())
    return Known->second;
  ir::Type Copy{{}, {sizeOf(Type), ir::TypeKind::Opaque, NoIndex, 0, 0}};
  if (auto *Structure = dyn_cast<StructType>(Type)) {
    Copy.name = bytes(Structure->hasName() ? Structure->getName() : "");
    if (Copy.layout.size != 0) {
      SmallVector<ir::Field> Own;
      const StructLayout &Offsets = *Layout.getStructLayout(Structure);
      for (const auto [Position, Member] : enumerate(Structure->elements()))
        Own.push_back(
            {static_cast<uint32_t>(Offsets.getElementOffset(Position)),
             indexOf(Member)});
      addFields(Copy.layout, Own);
    }
  } else if (Type->isArrayTy()) {
    Copy.layout.kind = ir::TypeKind::Array;
    Copy.layout.element = indexOf(Type->getArrayElementType());
  } else if (Type->isIntegerTy()) {
    Copy.layout.kind = ir::TypeKind::Integer;
  } else if (Type->isFloatingPointTy()) {
    Copy.layout.kind = ir::TypeKind::Float;
  } else if (Type->isPointerTy()) {
    Copy.layout.kind = ir::TypeKind::Pointer;
  }
  Types.push_back(Copy);
  return Indices[Type] = Types.size() - 1;
}

uint32_t TypeImporter::indexOf(const DIVariable &Variable) {
  const uint32_t Element = reserve(Variable.getType());
  while (!Pending.empty()) {
    const DIType *Next = Pending.back();
    Pending.pop_back();
    const ir::Layout Described = describe(*Next);
    Types[Indices[Next]].layout = Described;
  }
  Types.push_back(
      {bytes(Variable.getName()), {0, ir::TypeKind::Variable, Element, 0, 0}});
  return Types.size() - 1;
}

uint32_t TypeImporter::reserve(const DIType *Type) {
  constexpr int MaxTypedefs = 64;
  for (int Step = 0;
       Step < MaxTypedefs && isa_and_nonnull<DIDerivedType>(Type) &&
       is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type,
                     dwarf::DW_TAG_volatile_type, dwarf::DW_TAG_restrict_type,
                     dwarf::DW_TAG_atomic_type},
                    Type->getTag());
       ++Step)
    Type = cast<DIDerivedType>(Type)->getBaseType();
  if (!Type)
    return NoIndex;
  const auto [Entry, IsNew] = Indices.try_emplace(Type, Types.size());
  if (IsNew) {
    Types.emplace_back();
    Pending.push_back(Type);
  }
  return Entry->second;
}

static ir::TypeKind kindOf(const DIBasicType &Type) {
  switch (Type.getEncoding()) {
  case dwarf::DW_ATE_signed:
    return ir::TypeKind::Signed;
  case dwarf::DW_ATE_unsigned:
    return ir::TypeKind::Unsigned;
  case dwarf::DW_ATE_signed_char:
  case dwarf::DW_ATE_unsigned_char:
    return ir::TypeKind::Character;
  case dwarf::DW_ATE_boolean:
    return ir::TypeKind::Boolean;
  case dwarf::DW_ATE_float:
    return ir::TypeKind::Float;
  case dwarf::DW_ATE_complex_float:
    return ir::TypeKind::Complex;
  default:
    return ir::TypeKind::Opaque;
  }
}

ir::Layout TypeImporter::describe(const DIType &Type) {
  ir::Layout Result{Type.getSizeInBits() / 8, ir::TypeKind::Opaque, NoIndex, 0,
                    0};
  if (const auto *Composite = dyn_cast<DICompositeType>(&Type))
    return describe(*Composite, Result);
  if (const auto *Basic = dyn_cast<DIBasicType>(&Type)) {
    Result.kind = kindOf(*Basic);
  } else if (is_contained(
                 {dwarf::DW_TAG_pointer_type, dwarf::DW_TAG_reference_type},
                 Type.getTag())) {
    Result.kind = ir::TypeKind::Pointer;
    Result.element = reserve(cast<DIDerivedType>(Type).getBaseType());
  }
  return Result;
}

ir::Layout TypeImporter::describe(const DICompositeType &Type,
                                  ir::Layout Result) {
  if (Type.getTag() == dwarf::DW_TAG_array_type) {
    // A Fortran descriptor starts with the address of its elements.
    Result.kind =
        Type.getRawDataLocation() ? ir::TypeKind::Pointer : ir::TypeKind::Array;
    Result.element = reserve(Type.getBaseType());
  } else if (Type.getTag() == dwarf::DW_TAG_enumeration_type) {
    Result.kind = ir::TypeKind::Integer;
  } else if (Type.getTag() != dwarf::DW_TAG_union_type &&
             !Type.isForwardDecl()) {
    SmallVector<ir::Field> Own;
    for (const DINode *Element : Type.getElements()) {
      const auto *Member = dyn_cast_or_null<DIDerivedType>(Element);
      if (!Member || Member->isStaticMember() ||
          !is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance},
                        Member->getTag()))
        continue;
      if (Member->isBitField() || Member->isVirtual())
        return Result;
      Own.push_back({static_cast<uint32_t>(Member->getOffsetInBits() / 8),
                     reserve(Member->getBaseType())});
    }
    addFields(Result, Own);
  }
  return Result;
}

void TypeImporter::addFields(ir::Layout &Structure, ArrayRef<ir::Field> Own) {
  Structure.kind = ir::TypeKind::Structure;
  Structure.first_field = Fields.size();
  Structure.field_count = Own.size();
  append_range(Fields, Own);
}

} // namespace parlens
