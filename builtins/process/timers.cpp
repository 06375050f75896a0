// send_after, start_timer, and reading and cancelling what they start.
#include "builtins/process/families.hpp"
#include "builtins/process/options.hpp"
#include "core/builtin/builtin.hpp"
#include "core/process/sending.hpp"
#include "core/process/system_server.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/message_timers.hpp"

namespace clause {
namespace {

enum class Wrapping : std::uint8_t { bare, timeout };

template <Wrapping kWrapping>
Result start_with_options(Process &process, Term time, Term destination, Term message, Term options) {
    bool is_absolute = false;
    if (!read_options(options, [&](Term option) {
            return read_boolean(value_of_option(option, "abs"_atom), is_absolute);
        })) {
        return bad_option(process);
    }
    if (!destination.is_local_pid() && !destination.is_atom()) return badarg();
    const std::int64_t start = is_absolute ? 0 : monotonic_time();
    if (!is_count(time) || time.small_value() > (kEndOfTime - start) / kNanosecondsPerMillisecond) {
        return process.badarg_because("time"_atom);
    }
    const Reference reference = process.heap.make_reference();
    if (kWrapping == Wrapping::timeout) message = process.heap.tuple("timeout"_atom, reference, message);
    const std::int64_t deadline = start + time.small_value() * kNanosecondsPerMillisecond;
    const Term sponsor = process.server != nullptr ? process.server->client() : process.pid();
    if (!start_message_timer(reference.number(), deadline, destination, message, sponsor))
        return out_of_memory();
    return reference;
}

template <Wrapping kWrapping>
Result start(Process &process, Term time, Term destination, Term message) {
    return start_with_options<kWrapping>(process, time, destination, message, Term::nil());
}

enum class Access : std::uint8_t { read, cancel };

Term milliseconds_until(std::optional<std::int64_t> deadline) {
    if (!deadline) return Term::boolean(false);
    const std::int64_t left = *deadline - monotonic_time();
    return Term::small(left <= 0 ? 0 : (left - 1) / kNanosecondsPerMillisecond + 1);
}

template <Access kAccess>
Result access_with_options(Process &process, Term reference, Term options) {
    constexpr bool kCancels = kAccess == Access::cancel;
    bool is_asynchronous = false;
    bool informs = true;
    const bool is_valid = read_options(options, [&](Term option) {
        return read_boolean(value_of_option(option, "async"_atom), is_asynchronous) ||
               (kCancels && read_boolean(value_of_option(option, "info"_atom), informs));
    });
    if (!is_valid || !reference.is_reference()) return badarg();
    std::optional<std::int64_t> deadline;
    if (Reference::matches(reference))
        deadline = (kCancels ? cancel_message_timer : read_message_timer)(Reference(reference).number());
    if (!informs) return "ok"_atom;
    const Term left = milliseconds_until(deadline);
    if (!is_asynchronous) return left;
    send_to(process, process.pid(),
            process.heap.tuple(kCancels ? "cancel_timer"_atom : "read_timer"_atom, reference, left), false);
    return "ok"_atom;
}

template <Access kAccess>
Result access(Process &process, Term reference) {
    return access_with_options<kAccess>(process, reference, Term::nil());
}

}  // namespace

BuiltinTable message_timer_builtins() {
    static constexpr BuiltinEntry entries[] = {
        bif<start<Wrapping::bare>>("erlang", "send_after"),
        bif<start_with_options<Wrapping::bare>>("erlang", "send_after"),
        bif<start<Wrapping::timeout>>("erlang", "start_timer"),
        bif<start_with_options<Wrapping::timeout>>("erlang", "start_timer"),
        bif<access<Access::read>>("erlang", "read_timer"),
        bif<access_with_options<Access::read>>("erlang", "read_timer"),
        bif<access<Access::cancel>>("erlang", "cancel_timer"),
        bif<access_with_options<Access::cancel>>("erlang", "cancel_timer"),
    };
    return entries;
}

}  // namespace clause
