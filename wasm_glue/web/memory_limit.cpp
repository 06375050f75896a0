// An embedder's limit on the size of the memory.
//
// Whoever allocates when the memory is full need not be who has filled it. So part of the memory is held
// back. A failing allocation is given that, and wakes library/clause_js_memory.erl, which kills the offenders
// until the part can be held back again.
#include <algorithm>
#include <cstdlib>

#include "core/builtin/builtin.hpp"
#include "core/memory/allocator.hpp"
#include "core/process/process_table.hpp"
#include "wasm_glue/web/bridge.hpp"

namespace clause {
void set_shortage_handler(bool (*handler)());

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
/// Since the guard last looked.
bool has_run_short = false;

std::size_t full_piece_count() { return std::min(limit / kShareOfMargin, kWidestMargin) / kPieceBytes; }

void keep_pieces(std::size_t count) {
    for (; piece_count > count; --piece_count) std::free(std::exchange(pieces, pieces->next));
}

/// Those that booting has started, and the later ones of the application `kernel`.
bool is_vital(const Process &process) {
    return process.is_system || process.pid().number() < guard.number() ||
           process.group_leader == kernel_leader;
}

/// Half of the margin is only for vital processes, and for the runtime between two of them. A process that
/// is doomed already gets of that half the little that it needs to reach its end.
bool give_up_margin() {
    const auto *process = static_cast<const Process *>(machine.context);
    std::size_t kept = process == nullptr || is_vital(*process) ? 0 : full_piece_count() / 2;
    if (machine.out_of_memory && piece_count > 0) kept = std::min(kept, piece_count - 1);
    if (process == nullptr || process->pid() != guard) {
        has_run_short = true;
        wake(guard);
        if (process != nullptr) end_time_slice();
    }
    const bool has_more = piece_count > kept;
    keep_pieces(kept);
    return has_more;
}

/// True if there is room to spare beyond the margin, without which the next shortage would come at once.
bool restore_margin() {
    const std::size_t wanted = full_piece_count() + full_piece_count() / 4;
    for (void *memory = nullptr; piece_count < wanted && (memory = std::malloc(kPieceBytes)); ++piece_count) {
        pieces = new (memory) Piece{pieces};
    }
    const bool has_room = piece_count == wanted;
    keep_pieces(full_piece_count());
    return has_room;
}

Term attach(Process &process, Pid leader) {
    process.is_system = true;
    guard = process.pid();
    kernel_leader = leader;
    set_shortage_handler(give_up_margin);
    return Term::small(limit);
}

Result await_shortage(Context &context) {
    return std::exchange(has_run_short, false) ? Result("ok"_atom) : park<await_shortage>(context);
}

/// With the binaries that it holds. There is one thread, so any process can be read.
Term footprint(Pid pid) {
    const Process *process = ProcessTable::find(pid);
    if (process == nullptr || is_vital(*process)) return "exempt"_atom;
    return Term::small(std::int64_t(process->memory_bytes()) + process->heap.shared_bytes());
}

/// Few enough to fit in the margin.
Result newest_holding(Heap &heap, std::int64_t least_bytes) {
    constexpr std::size_t kMost = 1024;
    std::vector<Pid> pids = ProcessTable::list();
    std::erase_if(pids, [least_bytes](Pid pid) {
        const Term bytes = footprint(pid);
        return !bytes.is_small() || bytes.small_value() < least_bytes;
    });
    const std::span newest = std::span(pids).first(std::min(pids.size(), kMost));
    std::ranges::partial_sort(pids, pids.begin() + std::ssize(newest), std::greater(), &Pid::number);
    ListBuilder list(heap);
    for (const Pid pid : newest) list.add(pid);
    return list.finish();
}

/// Gives how many they were.
Term kill_runnable(Process &caller) {
    std::int64_t count = 0;
    for (const Pid pid : ProcessTable::list()) {
        const Process *process = ProcessTable::find(pid);
        if (process == nullptr || is_vital(*process) || !process->inbox.is_queued) continue;
        (void)kill_at_once(caller, pid);
        ++count;
    }
    return Term::small(count);
}

/// In place of the function of `io` that adapts each request to its server.
Result adapt_io_request(Context &context, Term server, Term request, Term /*may_convert*/) {
    return context.tail_call("clause_js_memory"_atom, "adapt_io_request"_atom, {server, request});
}

}  // namespace

/// Before boot.
[[clang::export_name("clause_limit_memory")]] void limit_memory(double bytes) {
    static constexpr BuiltinEntry kTable[] = {
        nif<attach>("clause_js_memory", "attach"),
        nif<await_shortage>("clause_js_memory", "await_shortage"),
        nif<restore_margin>("clause_js_memory", "restore_margin"),
        nif<newest_holding>("clause_js_memory", "newest_holding"),
        nif<kill_at_once>("clause_js_memory", "kill"),
        nif<kill_runnable>("clause_js_memory", "kill_runnable"),
        nif<adapt_io_request>("io", "bc_req"),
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
