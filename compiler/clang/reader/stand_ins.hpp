// Declares each name that a missing header would have, at the moment when Clang fails to find it.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/Sema/ExternalSemaSource.h>
#include <clang/Sema/Lookup.h>

#include <algorithm>
#include <cstring>
#include <set>
#include <string>
#include <string_view>

#include "clang/cpp_tokens.hpp"
#include "clang/findings.hpp"

namespace furl::compiler::reader {

/// "min" or "max" if a function of this name can hardly be anything else. `row_max` can.
inline std::string extreme_named(std::string_view name) {
  const std::string lower =
      lower_case(name.substr(std::min(name.find_first_not_of('_'), name.size())));
  const std::size_t start = lower.rfind('_') + 1;
  const std::string last = lower.substr(start);
  if (last == "imin" || last == "imax") return last.substr(1);
  const bool is_plain = contains({"", "parsec_", "dplasma_", "plasma_"}, lower.substr(0, start));
  return is_plain && (last == "min" || last == "max") ? last : "";
}

inline bool is_unknown(clang::QualType type) {
  const clang::CXXRecordDecl* record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return record != nullptr && record->getName() == unit_names::unknown_type;
}

/// What is written after a token: at least four more, some perhaps empty.
inline Words tokens_after(clang::SourceLocation token, const clang::SourceManager& sources) {
  const char* const text = sources.getCharacterData(sources.getSpellingLoc(token));
  Words tokens = cpp_tokens({text, strnlen(text, 200)});
  tokens.resize(std::max<std::size_t>(tokens.size(), 5));
  return {tokens.begin() + 1, tokens.end()};
}

class StandIns : public clang::ExternalSemaSource {
 public:
  explicit StandIns(clang::ASTContext& context) : context_(context) {}

  bool LookupUnqualified(clang::LookupResult& result, clang::Scope*) override {
    clang::IdentifierInfo* const name = result.getLookupName().getAsIdentifierInfo();
    const auto* library = find<clang::NamespaceDecl>(unit_names::library);
    if (name == nullptr || library == nullptr || result.isForRedeclaration() ||
        result.getLookupKind() != clang::Sema::LookupOrdinaryName || name->getBuiltinID() != 0 ||
        result.getNameLoc().isInvalid()) {
      return false;
    }
    const Words next = tokens_after(result.getNameLoc(), context_.getSourceManager());
    const std::string extreme = next[0] == "(" ? extreme_named(name->getName()) : "";
    if (!extreme.empty()) extremes.insert(name->getName().str());
    if (!extreme.empty() || (name->getName() != "min" && name->getName() != "max")) {
      const clang::IdentifierInfo* known = extreme.empty() ? name : &context_.Idents.get(extreme);
      for (clang::NamedDecl* declaration : library->lookup(known)) result.addDecl(declaration);
    }
    if (result.empty()) result.addDecl(make(name, result.getNameLoc(), next));
    result.resolveKind();
    return true;
  }

  std::set<std::string> extremes;  ///< Taken for min or max.

 private:
  template <typename Declaration>
  [[nodiscard]] Declaration* find(const char* name) const {
    const auto found = context_.getTranslationUnitDecl()->lookup(&context_.Idents.get(name));
    return found.template find_first<Declaration>();
  }

  /// A wrong guess ends in a syntax error, and so in code that is not trusted.
  static bool looks_like_type(std::string_view name, const Words& next) {
    const auto is_name = [](std::string_view token) {
      return !token.empty() && clang::isAsciiIdentifierStart(token[0]);
    };
    if (name.ends_with("_t") || (is_name(next[0]) && !contains({"and", "or"}, next[0])))
      return true;
    if (next[0] != "*" && next[0] != "&") return false;
    return contains({")", ",", ">", "*"}, next[1]) || (is_name(next[1]) && next[2] == "=");
  }

  clang::NamedDecl* make(clang::IdentifierInfo* name, clang::SourceLocation place,
                         const Words& next) {
    const clang::QualType type =
        context_.getTypeDeclType(find<clang::TypeDecl>(unit_names::unknown_type));
    clang::TypeSourceInfo* const written = context_.getTrivialTypeSourceInfo(type, place);
    clang::TranslationUnitDecl* const unit = context_.getTranslationUnitDecl();
    clang::NamedDecl* made = nullptr;
    if (looks_like_type(name->getName(), next)) {
      made = clang::TypedefDecl::Create(context_, unit, place, place, name, written);
    } else {
      made = clang::VarDecl::Create(context_, unit, place, place, name, type, written,
                                    clang::SC_Extern);
    }
    made->setImplicit();
    return made;
  }

  clang::ASTContext& context_;
};

}  // namespace furl::compiler::reader
