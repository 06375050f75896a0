// Puts translated functions in executable memory, which is never writable at the same time.
#include "core/compiler/machine_code.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "core/interpreter/machine.hpp"
#include "native/jit/translator.hpp"

namespace clause {

#ifdef __x86_64__
bool can_make_machine_code() { return true; }

// The registers are those of frame.hpp.
static_assert(offsetof(Machine, x) == 0);
extern "C" [[gnu::naked]] Term clause_enter_machine_code(Machine *, CompiledCode, Term *, Term) {
    asm("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15; push %rax\n"
        "mov %rdi, %r15; mov %rdx, %r14; mov %rcx, %r13\n"
        "mov (%rdi), %rbx; mov 8(%rdi), %rbp; mov 16(%rdi), %r12\n"
        "call *%rsi\n"
        "pop %rcx; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
}
#else
bool can_make_machine_code() { return false; }

extern "C" Term clause_enter_machine_code(Machine *, CompiledCode, Term *, Term) {
    panic("there is no machine code for this processor");
}
#endif

namespace {

constexpr std::size_t kFunctionAlignment = 16;

/// In the form that Linux's `perf` reads.
void list_for_profiler(const wasm::Module &module, const MachineCode &code, const std::uint8_t *end) {
    static std::FILE *const list =
        std::getenv("CLAUSE_PERF_MAP") == nullptr
            ? nullptr
            : std::fopen(("/tmp/perf-" + std::to_string(getpid()) + ".map").c_str(), "wxe");
    if (list == nullptr) return;
    for (std::size_t index = 0; index < code.entries.size(); ++index) {
        const auto start = std::uintptr_t(code.entries[index]);
        const auto next =
            index + 1 < code.entries.size() ? std::uintptr_t(code.entries[index + 1]) : std::uintptr_t(end);
        (void)std::fprintf(list, "%zx %zx %s\n", start, next - start,
                           module.definitions.functions()[index].name.c_str());
    }
    (void)std::fflush(list);
}

}  // namespace

MachineCode make_machine_code(const wasm::Module &module) {
    x64::Assembler assembler;
    std::vector<x64::Label> entries(module.definitions.count());
    for (x64::Label &entry : entries) entry = assembler.new_label();
    // UndefinedBehaviorSanitizer reads the word before any function that C++ calls through a pointer.
    assembler.bytes({0});
    for (std::size_t index = 0; index < entries.size(); ++index) {
        assembler.align(kFunctionAlignment);
        assembler.bind(entries[index]);
        if (!x64::Translator(assembler, module, entries, module.definitions.functions()[index].code).run())
            return {};
        assembler.set_cold(false);
    }
    const x64::Label end = assembler.new_label();
    assembler.align(kFunctionAlignment);
    assembler.bind(end);

    const std::size_t size = assembler.size();
    void *pages =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (pages == MAP_FAILED) return {};
    MachineCode code{{}, std::shared_ptr<void>(pages, [size](void *memory) { munmap(memory, size); })};
    auto *start = static_cast<std::uint8_t *>(pages);
    assembler.copy_to(start);
    if (mprotect(pages, size, PROT_READ | PROT_EXEC) != 0) return {};
    for (const x64::Label entry : entries)
        code.entries.push_back(reinterpret_cast<CompiledCode>(start + assembler.offset_of(entry)));
    list_for_profiler(module, code, start + assembler.offset_of(end));
    return code;
}

}  // namespace clause
