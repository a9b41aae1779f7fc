// The bodies of a graph follow the whole prologue, and so see what the file declares after the
// loops. This refuses whatever could then give one of their names another meaning.
#pragma once

#include "clang/reader/loops/prologue.hpp"

namespace furl::compiler::reader {

class LateNames {
 public:
  /// `names` are those that the graph looks up from the function's namespace.
  LateNames(const clang::FunctionDecl& loops, std::set<std::string> names,
            const PrologueWriter& prologue)
      : loops_(loops), names_(std::move(names)), prologue_(prologue) {}

  void check() {
    check_uses(*loops_.getBody());
    check_scope(*loops_.getASTContext().getTranslationUnitDecl());
  }

 private:
  using Home = std::pair<const clang::DeclContext*, std::string>;

  static Home home_of(const clang::NamedDecl& declaration) {
    return {declaration.getDeclContext()->getRedeclContext()->getPrimaryContext(),
            declaration.getNameAsString()};
  }

  [[nodiscard]] bool is_late(const clang::Decl& declaration) const {
    const clang::SourceManager& sources = loops_.getASTContext().getSourceManager();
    const clang::SourceLocation first = declaration.getCanonicalDecl()->getLocation();
    return first.isValid() && sources.isBeforeInTranslationUnit(loops_.getEndLoc(), first);
  }

  [[nodiscard]] bool is_news(const clang::Decl& declaration) const {
    return !is_in_system_header(declaration) && is_late(declaration) &&
           (is_in_main_file(declaration) || prologue_.includes(declaration));
  }

  [[noreturn]] static void refuse_late(const clang::Decl& declaration, const std::string& name) {
    throw Refused{declaration.getLocation(),
                  "the graph would see this '" + name +
                      "', which the loops do not; rename it, or move it above them"};
  }

  /// Finds what the words of the bodies do not tell: operators, and where a name was found.
  void check_uses(const clang::Stmt& node) {
    using namespace clang;
    if (const auto* name = llvm::dyn_cast<DeclRefExpr>(&node)) check_use(*name);
    if (const auto* op = llvm::dyn_cast<BinaryOperator>(&node)) {
      note_operator(*op, BinaryOperator::getOverloadedOperator(op->getOpcode()));
    } else if (const auto* sign = llvm::dyn_cast<UnaryOperator>(&node)) {
      note_operator(*sign, UnaryOperator::getOverloadedOperator(sign->getOpcode()));
    }
    for (const Stmt* const child : node.children()) {
      if (child != nullptr) check_uses(*child);
    }
  }

  // A built-in operator gives way to an overload only for an enumeration or a class.
  void note_operator(const clang::Expr& use, clang::OverloadedOperatorKind kind) {
    for (const clang::Stmt* const operand : use.children()) {
      const clang::Expr* const written =
          llvm::cast<clang::Expr>(operand)->IgnoreUnlessSpelledInSource();
      if (kind != clang::OO_None && written->getType()->isOverloadableType()) {
        names_.insert(std::string("operator") + clang::getOperatorSpelling(kind));
      }
    }
  }

  void check_use(const clang::DeclRefExpr& use) {
    const clang::NamedDecl& found = *use.getDecl();
    homes_.insert(home_of(found));
    if (found.getIdentifier() == nullptr) names_.insert(found.getNameAsString());
    std::vector<const clang::DeclContext*> scopes{home_of(found).first};
    if (const clang::NestedNameSpecifier* const qualifier = use.getQualifier()) {
      const clang::NamespaceAliasDecl* const alias = qualifier->getAsNamespaceAlias();
      scopes.push_back(alias != nullptr ? alias->getNamespace() : qualifier->getAsNamespace());
      if (qualifier->getKind() == clang::NestedNameSpecifier::Global) {
        scopes.push_back(found.getTranslationUnitDecl());
      }
    }
    for (const clang::DeclContext* const scope : scopes) {
      if (scope == nullptr || !scope->isFileContext()) continue;
      for (const clang::NamedDecl* const other : scope->lookup(found.getDeclName())) {
        if (is_news(*other) && !is_known(*other)) refuse_late(*other, found.getNameAsString());
      }
    }
  }

  /// Whether this is only another way to something that the loops have seen.
  [[nodiscard]] bool is_known(const clang::NamedDecl& declaration) const {
    const clang::NamedDecl& meant = *declaration.getUnderlyingDecl();
    return llvm::isa<clang::BaseUsingDecl>(declaration) ||
           (!is_late(meant) && homes_.contains(home_of(meant)));
  }

  // Any namespace that was open before may be reached, by a directive or by an argument's type.
  void check_scope(const clang::DeclContext& scope) const {
    using namespace clang;
    for (const Decl* const declaration : scope.decls()) {
      if (is_in_system_header(*declaration)) continue;
      if (const auto* directive = llvm::dyn_cast<UsingDirectiveDecl>(declaration)) {
        if (is_news(*directive)) check_directive(*directive);
      } else if (const auto* named = llvm::dyn_cast<NamedDecl>(declaration)) {
        check_declaration(*named);
      }
      const auto* inner = llvm::dyn_cast<DeclContext>(declaration);
      const auto* space = llvm::dyn_cast<NamespaceDecl>(declaration);
      if (space != nullptr ? !is_late(*space) || space->isAnonymousNamespace() || space->isInline()
                           : inner != nullptr && inner->isTransparentContext()) {
        check_scope(*inner);
      }
    }
  }

  void check_declaration(const clang::NamedDecl& declaration) const {
    using namespace clang;
    const std::string name = declaration.getNameAsString();
    const auto* function = llvm::dyn_cast<FunctionDecl>(&declaration);
    const bool is_specialisation =
        llvm::isa<ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(declaration) ||
        (function != nullptr && function->isFunctionTemplateSpecialization());
    if (names_.contains(name) && !is_specialisation && !declaration.isOutOfLine() &&
        is_news(declaration) && !is_known(declaration)) {
      refuse_late(declaration, name);
    }
  }

  void check_directive(const clang::UsingDirectiveDecl& directive) const {
    std::vector<const clang::DeclContext*> spaces{directive.getNominatedNamespace()};
    for (std::size_t i = 0; i < spaces.size(); ++i) {
      for (const clang::UsingDirectiveDecl* const further : spaces[i]->using_directives()) {
        const clang::DeclContext* const space = further->getNominatedNamespace();
        if (std::ranges::count(spaces, space) == 0) spaces.push_back(space);
      }
      if (spaces[i]->Encloses(loops_.getDeclContext())) continue;
      for (const std::string& name : names_) {
        const auto found = spaces[i]->lookup(&loops_.getASTContext().Idents.get(name));
        if (std::all_of(found.begin(), found.end(), [&](auto* each) { return is_known(*each); })) {
          continue;
        }
        refuse(directive, "the graph would see another '" + name +
                              "' through this, which the loops do not; move it into a function");
      }
    }
  }

  const clang::FunctionDecl& loops_;
  std::set<std::string> names_;
  const PrologueWriter& prologue_;
  std::set<Home> homes_;  // Of what the loops name.
};

}  // namespace furl::compiler::reader
