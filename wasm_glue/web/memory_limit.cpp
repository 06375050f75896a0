// An embedder's limit on the size of the memory.
//
// Whoever allocates when the memory is full need not be who has filled it. So part of the memory is held
// back. A failing allocation is given that, and wakes library/clause_js_memory.erl, which kills the offenders
// until the part can be held back again.
#include <algorithm>
#include <cstdlib>

#include "core/builtin/builtin.hpp"
#include "core/memory/allocator.hpp"
#include "core/process/process.hpp"
#include "core/process/tasks.hpp"

namespace clause {
namespace {

/// The margin is in small pieces, which are easier to get back.
constexpr std::size_t kPieceBytes = 1 << 16;
constexpr std::size_t kShareOfMargin = 8;
constexpr std::size_t kWidestMargin = 32 << 20;

struct Piece {
    Piece *next;
};

std::size_t limit = SIZE_MAX;
Piece *pieces = nullptr;
std::size_t piece_count = 0;

Pid guard = Pid::from_number(0);
Term kernel_leader = Term::none();
/// The first process to have run short since the guard last looked; none if none has.
Term claimant = Term::none();

std::size_t full_piece_count() { return std::min(limit / kShareOfMargin, kWidestMargin) / kPieceBytes; }

/// Those that booting has started, and the later ones of the application `kernel`.
bool is_vital(const Process &process) {
    return process.is_system || process.pid().number() < guard.number() ||
           process.group_leader == kernel_leader;
}

/// Half of the margin is only for vital processes, and for the runtime between two of them.
bool give_up_margin() {
    const auto *process = static_cast<const Process *>(machine.context);
    const std::size_t kept = process == nullptr || is_vital(*process) ? 0 : full_piece_count() / 2;
    if (claimant.is_none()) claimant = process == nullptr ? guard : process->pid();
    wake(guard);
    if (process != nullptr) end_time_slice();
    if (piece_count <= kept) return false;
    for (; piece_count > kept; --piece_count) std::free(std::exchange(pieces, pieces->next));
    return true;
}

bool restore_margin() {
    for (; piece_count < full_piece_count(); ++piece_count) {
        void *memory = std::malloc(kPieceBytes);
        if (memory == nullptr) return false;
        pieces = new (memory) Piece{pieces};
    }
    return true;
}

Term attach(Process &process, Pid leader) {
    process.is_system = true;
    guard = process.pid();
    kernel_leader = leader;
    set_shortage_handler(give_up_margin);
    return Term::small(limit);
}

Result await_shortage(Context &context) {
    return claimant.is_none() ? park<await_shortage>(context) : std::exchange(claimant, Term::none());
}

/// With the binaries that it holds.
Result footprint(Process &asker, Pid pid) {
    const Question question = [](Process &target, Heap & /*scratch*/, Term /*argument*/) -> Term {
        if (is_vital(target)) return "vital"_atom;
        return Term::small(std::int64_t(target.memory_bytes()) + target.heap.shared_bytes());
    };
    return ask(asker, pid, question, Term::nil(), "gone"_atom);
}

}  // namespace

/// Before boot.
[[clang::export_name("clause_limit_memory")]] void limit_memory(double bytes) {
    static constexpr BuiltinEntry kTable[] = {
        nif<attach>("clause_js_memory", "attach"),
        nif<await_shortage>("clause_js_memory", "await_shortage"),
        nif<restore_margin>("clause_js_memory", "restore_margin"),
        nif<footprint>("clause_js_memory", "footprint"),
    };
    if (!register_builtins(kTable)) panic("two builtins have one name");
    limit = std::size_t(std::min(bytes, double(SIZE_MAX)));
}

// The linker has the C library call the second in place of the first.
// NOLINTBEGIN(*-reserved-identifier,*-identifier-naming)
extern "C" int __real_emscripten_resize_heap(std::size_t size);
extern "C" int __wrap_emscripten_resize_heap(std::size_t size) {
    return size <= limit ? __real_emscripten_resize_heap(size) : 0;
}
// NOLINTEND(*-reserved-identifier,*-identifier-naming)

}  // namespace clause
