// Usage: furl-cpp-reader NAME [-I... -D...] < unit > findings
//        furl-cpp-reader --loops FUNCTION NAME [flags] < source > nest
// furlc runs this program: see clang/findings.hpp and clang/nest.hpp. Its parts are headers, since
// each source that includes Clang's takes longer to compile than all the rest of the front end.
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Sema/SemaConsumer.h>
#include <clang/Tooling/Tooling.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "clang/findings.hpp"
#include "clang/reader/lift_expressions.hpp"
#include "clang/reader/lift_statements.hpp"
#include "clang/reader/loops/action.hpp"
#include "clang/reader/writes.hpp"

namespace furl::compiler::reader {
namespace {

class Reader : public clang::SemaConsumer {
 public:
  explicit Reader(Transcript& transcript) : transcript_(transcript) {}

  void InitializeSema(clang::Sema& sema) override {
    stand_ins_ = new StandIns(sema.getASTContext());
    sema.addExternalSource(stand_ins_.get());
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    transcript_.doubt_invalid_names(*context.getTranslationUnitDecl());
    read_functions(*context.getTranslationUnitDecl());
    llvm::outs() << encode(findings_);
    llvm::outs().flush();
    std::_Exit(0);  // Taking Clang down again would only cost time.
  }

 private:
  void read_functions(const clang::DeclContext& context) {
    for (const clang::Decl* declaration : context.decls()) {
      if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(declaration)) {
        read_functions(*llvm::cast<clang::DeclContext>(declaration));
      }
      const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
      if (function == nullptr || function->getIdentifier() == nullptr ||
          function->getBody() == nullptr) {
        continue;
      }
      llvm::StringRef name = function->getName();
      std::size_t number = 0;
      if (name.consume_front(unit_names::formula) && !name.getAsInteger(10, number)) {
        findings_.formulas[number] = Lifter(*function, transcript_, *stand_ins_, findings_).lift();
      } else if (name.consume_front(unit_names::body) && !name.getAsInteger(10, number)) {
        read_body(*function, number);
      }
    }
  }

  void read_body(const clang::FunctionDecl& body, std::size_t number) {
    const Transcript::Entries code = transcript_.within(body.getBody()->getSourceRange());
    for (const Transcript::Entry& entry : code) {
      if (entry.token.is(clang::tok::identifier)) findings_.mentions[number].emplace(entry.word());
    }
    const clang::SourceManager& sources = body.getASTContext().getSourceManager();
    for (const auto& [flow, range] : WriteFinder(body, code).find()) {
      const clang::CharSourceRange written = clang::Lexer::getAsCharRange(
          sources.getExpansionRange(range), sources, body.getASTContext().getLangOpts());
      if (written.isInvalid() || !sources.isWrittenInMainFile(written.getBegin())) continue;
      findings_.writes.push_back({number, flow->getNameAsString(),
                                  sources.getFileOffset(written.getBegin()),
                                  sources.getFileOffset(written.getEnd())});
    }
  }

  Transcript& transcript_;
  llvm::IntrusiveRefCntPtr<StandIns> stand_ins_;
  Findings findings_;
};

class ReadAction : public clang::ASTFrontendAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef) override {
    compiler.getDiagnostics().setClient(&transcript_, false);
    // After a fatal error, such as a missing header, Clang would report no other.
    compiler.getDiagnostics().setFatalsAsError(true);
    transcript_.follow(compiler.getPreprocessor());
    return std::make_unique<Reader>(transcript_);
  }

  Transcript transcript_;
};

/// `seconds` are of processor time. The clock on the wall is for an #include that blocks.
void limit_resources(int seconds) {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (const int timer : {SIGALRM, SIGPROF}) std::signal(timer, SIG_DFL);
  const itimerval processor_time{.it_interval = {}, .it_value = {.tv_sec = seconds, .tv_usec = 0}};
  setitimer(ITIMER_PROF, &processor_time, nullptr);
  alarm(3 * seconds);
  const rlimit memory{.rlim_cur = rlim_t{2} << 30, .rlim_max = rlim_t{2} << 30};
  setrlimit(RLIMIT_DATA, &memory);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
}

void read_loops(const std::string& function, const std::string& name,
                std::vector<std::string> flags) {
  limit_resources(120);
  const auto source = llvm::MemoryBuffer::getSTDIN();
  if (!source) return;
  flags.insert(flags.begin(), {"-xc++", "-std=c++20", "-w", "-ferror-limit=5", "-resource-dir",
                               CLANG_RESOURCE_FOLDER});
  clang::tooling::runToolOnCodeWithArgs(std::make_unique<NestAction>(function),
                                        (*source)->getBuffer(), flags, name);
}

}  // namespace
}  // namespace furl::compiler::reader

int main(int argc, char** argv) {
  using namespace furl::compiler::reader;
  if (argc < 2) {
    llvm::errs() << "This program is a part of furlc.\n";
    return 2;
  }
  if (argc >= 4 && std::string_view(argv[1]) == "--loops") {
    read_loops(argv[2], argv[3], {argv + 4, argv + argc});
    return 1;
  }
  limit_resources(1);  // furlc does without the findings rather than wait for them.
  const auto unit = llvm::MemoryBuffer::getSTDIN();
  if (!unit) return 1;
  std::vector<std::string> flags{"-std=c++20",      "-nostdinc",           "-w",
                                 "-ferror-limit=0", "-fno-spell-checking", "-fno-builtin"};
  flags.insert(flags.end(), argv + 2, argv + argc);
  clang::tooling::runToolOnCodeWithArgs(std::make_unique<ReadAction>(), (*unit)->getBuffer(), flags,
                                        argv[1]);
  return 1;
}
