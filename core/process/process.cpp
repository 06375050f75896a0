#include "core/process/process.hpp"

#include <algorithm>

#include "core/interpreter/machine.hpp"
#include "core/process/reports.hpp"
#include "core/process/system_server.hpp"

namespace clause {
namespace {

constexpr Tuning kFirstDefaults;
/// Processes point to the defaults that they started with, so none is ever freed.
struct Defaults {
    Tuning tuning;
    const Defaults *earlier;
};
Atomic<const Defaults *> latest_defaults;

}  // namespace

const Tuning &default_tuning() {
    const Defaults *latest = latest_defaults.load();
    return latest == nullptr ? kFirstDefaults : latest->tuning;
}

void set_default_tuning(const Tuning &tuning) {
    auto *defaults = new Defaults{tuning, latest_defaults.load()};
    while (!latest_defaults.compare_exchange(defaults->earlier, defaults)) {
    }
}

Process::Process(Term parent_pid, Term leader) : group_leader(leader), parent(parent_pid) {
    if (tuning_ != &kFirstDefaults) apply_minimum_heap();
}

Process::~Process() {
    delete server;
    if (owns_tuning) delete tuning_;
}

void Process::set_tuning(const Tuning &tuning) {
    const Tuning *copy = new Tuning(tuning);
    if (owns_tuning) delete tuning_;
    tuning_ = copy;
    owns_tuning = true;
    apply_minimum_heap();
}

/// OTP's default is more than an idle process needs, so only a larger minimum is taken at its word.
void Process::apply_minimum_heap() {
    constexpr std::uint64_t kMostWords = 1 << 24;
    const std::uint64_t words = tuning_->min_heap_words;
    heap.set_minimum_words(words > kFirstDefaults.min_heap_words ? std::min(words, kMostWords)
                                                                 : Heap::kFirstNurseryWords);
}

bool Process::is_running() const { return machine.context == this; }

void Process::exit_with(Term reason) {
    if (!is_exiting()) fate_ = reason;
    if (is_running()) end_time_slice();
}

std::size_t Process::memory_bytes() const {
    const std::size_t words = heap_words() + mailbox.unread_words();
    return sizeof(Process) + words * sizeof(Word) + mailbox.size() * sizeof(Signal) + bonds.bytes() +
           dictionary.bytes();
}

void Process::trace_roots(Collector &collector) {
    Context::trace_roots(collector);
    mailbox.trace_roots(collector);
    dictionary.trace_roots(collector);
    if (group_leader.is_pointer()) collector.trace(group_leader);
    if (fate_.is_pointer()) collector.trace(fate_);
    if (server != nullptr) server->trace_roots(collector);
}

bool Process::may_go_uncollected() { return server != nullptr && server->may_go_uncollected(); }

/// The limit is on the words in use, since how much spare room a heap has is the collector's affair.
bool Process::may_continue_after_collection() {
    const HeapLimit &limit = tuning_->heap_limit;
    if (limit.words == 0) return true;
    std::uint64_t words = heap.old_words_used() + stack.used().size();
    if (!tuning_->has_mail_off_heap) words += mailbox.unread_words();
    if (limit.includes_shared_binaries) words += heap.shared_bytes() / sizeof(Word);
    if (words <= limit.words || is_exiting()) return true;
    if (heap.minor_collections() != 0) {
        // Much of the old space may be dead.
        heap.request_collection(Collection::major);
        return true;
    }
    if (limit.logs) {
        log_error(pid_, group_leader,
                  "     Process:            ~p~n"
                  "     Context:            maximum heap size reached~n"
                  "     Max Heap Size:      ~p~n"
                  "     Total Heap Size:    ~p~n"
                  "     Kill:               ~p~n"
                  "     Error Logger:       ~p~n"
                  "     Message Queue Len:  ~p~n",
                  {pid_, Term::small(limit.words), Term::small(words), Term::boolean(limit.kills),
                   Term::boolean(true), Term::small(mailbox.size())});
    }
    if (limit.kills) exit_with("killed"_atom);
    return !limit.kills;
}

}  // namespace clause
