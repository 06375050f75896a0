#include "core/process/reports.hpp"

#include "core/map/map.hpp"
#include "core/process/names.hpp"
#include "core/scheduler/clock.hpp"

namespace clause {
namespace {

/// None until it is set, which stands for `logger`.
Atomic<Word> logger_word{Term::kNoneWord};

Term logger_from(Word word) { return word == Term::kNoneWord ? "logger"_atom : Term::from_word(word); }

void forget_logger(Pid pid) {
    Word expected = pid.word();
    logger_word.compare_exchange(expected, Term::kNoneWord);
}

}  // namespace

Term set_system_logger(Term logger) {
    const Term before = logger_from(logger_word.exchange(logger.word()));
    if (logger.is_local_pid() && !call_at_exit(Pid(logger), forget_logger)) forget_logger(Pid(logger));
    return before;
}

Term system_logger() { return logger_from(logger_word.load()); }

void log_error(Pid pid, Term group_leader, std::string_view format, std::initializer_list<Term> arguments) {
    Term logger = system_logger();
    if (logger.is_atom()) logger = whereis(Atom(logger));
    if (!logger.is_local_pid()) return;
    Heap heap;
    const Term legacy[] = {"emulator"_atom, Term::boolean(true), "tag"_atom, "error"_atom};
    const Term metadata[] = {"error_logger"_atom, make_map(heap, legacy),
                             "gl"_atom,           group_leader,
                             "pid"_atom,          pid,
                             "time"_atom,         heap.make_integer(system_time() / 1000)};
    const Term parts[] = {"log"_atom, "error"_atom, heap.make_string(format), heap.list(arguments),
                          make_map(heap, metadata)};
    for (const Term part : parts) {
        if (part.is_none()) return;
    }
    send_message(pid, Pid(logger), heap.make_tuple(parts));
}

}  // namespace clause
