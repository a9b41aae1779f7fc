// The types in which a graph holds the parameters of its loops.
#pragma once

#include "clang/reader/loops/scope.hpp"

namespace furl::compiler::reader {

/// A constant reference to a scalar becomes a value, since it is often bound to a temporary that
/// would end before a graph that was only started.
inline clang::QualType held_type(clang::QualType type) {
  const clang::QualType target = type.getNonReferenceType();
  const clang::CXXRecordDecl* const record = target->getAsCXXRecordDecl();
  const bool is_scalar =
      target->isScalarType() ||
      (record != nullptr && record->isInStdNamespace() && record->getName() == "complex");
  const bool is_copied = is_scalar && target.isConstQualified() && !target.isVolatileQualified();
  return (is_copied ? target : type).getUnqualifiedType();
}

inline const clang::TagDecl* private_part(clang::QualType type, bool needs_definition);

inline const clang::TagDecl* private_part(llvm::ArrayRef<clang::TemplateArgument> arguments) {
  using Argument = clang::TemplateArgument;
  for (const Argument& each : arguments) {
    const Argument::ArgKind kind = each.getKind();
    const clang::TagDecl* const part =
        kind == Argument::Type       ? private_part(each.getAsType(), false)
        : kind == Argument::Integral ? private_part(each.getIntegralType(), false)
        : kind == Argument::Pack     ? private_part(each.pack_elements())
                                     : nullptr;
    if (part != nullptr) return part;
  }
  return nullptr;
}

/// A class or enumeration in `type` that the file's #include lines do not give, or null.
inline const clang::TagDecl* private_part(clang::QualType type, bool needs_definition) {
  using namespace clang;
  if (const auto* member = type->getAs<MemberPointerType>()) {
    if (const TagDecl* part = private_part(QualType(member->getClass(), 0), false)) return part;
  }
  if (!type->getPointeeType().isNull()) return private_part(type->getPointeeType(), false);
  if (const ArrayType* const array = type->getAsArrayTypeUnsafe()) {
    return private_part(array->getElementType(), needs_definition);
  }
  if (const auto* function = type->getAs<FunctionProtoType>()) {
    for (const QualType parameter : function->getParamTypes()) {
      if (const TagDecl* const part = private_part(parameter, false)) return part;
    }
    return private_part(function->getReturnType(), false);
  }
  const TagDecl* const tag = type->getAsTagDecl();
  if (tag == nullptr) return nullptr;
  const auto is_private = [](const TagDecl* each) { return is_in_main_file(*each); };
  if (needs_definition && llvm::isa<RecordDecl>(tag)
          ? is_private(tag)
          : std::all_of(tag->redecls_begin(), tag->redecls_end(), is_private)) {
    return tag;
  }
  if (const auto* outer = llvm::dyn_cast<TagDecl>(tag->getDeclContext())) {
    if (const TagDecl* part = private_part(tag->getASTContext().getTagDeclType(outer), true)) {
      return part;
    }
  }
  const auto* instance = llvm::dyn_cast<ClassTemplateSpecializationDecl>(tag);
  return instance == nullptr ? nullptr : private_part(instance->getTemplateArgs().asArray());
}

}  // namespace furl::compiler::reader
