#include "builtins/io/streams.hpp"

#include "builtins/io/file.hpp"
#include "core/bits/iodata.hpp"
#include "core/host/host.hpp"
#include "core/process/process.hpp"
#include "core/process/receive.hpp"
#include "core/scheduler/scheduler.hpp"

namespace clause {
namespace {

/// What a shell reports of a program that SIGPIPE ended.
constexpr int kBrokenPipeStatus = 141;

struct Sleeper final : ResourceOf<Sleeper> {
    explicit Sleeper(Pid process) : process(process) {}

    const Pid process;
};

struct Waiting final : TrapState {
    explicit Waiting(Pid process) : sleeper(*new Sleeper(process)) {}
    ~Waiting() override {
        stop_listening(sleeper);
        sleeper.release();
    }

    Sleeper &sleeper;
};

Result write_from(Context &context, std::int64_t stream, Bytes bytes, std::int64_t done) {
    HostError error = HostError::none;
    while (done < std::ssize(bytes)) {
        const Outcome count = host().write_at_once(Descriptor(stream), bytes.subspan(done));
        error = count.error();
        if (error == HostError::eagain) {
            wake_when_ready(context, Descriptor(stream), Readiness::room);
            return park<write_from>(context, Term::small(stream), bytes.term, Term::small(done));
        }
        if (count.failed()) break;
        done += count.value();
        charge_for_io(count.value());
        if (done < std::ssize(bytes) && machine.reductions_left() <= 0)
            return trap<write_from>(context, Term::small(stream), bytes.term, Term::small(done));
    }
    // As in `clause FILE | head`. OTP would go on to a cascade of crash reports.
    const bool is_abandoned = error == HostError::epipe || error == HostError::econnreset;
    if (is_abandoned && stream == kStandardOutput) halt(kBrokenPipeStatus);
    return make_reply(context.heap, error);
}

}  // namespace

Result write_stream(Context &context, Descriptor stream, Term iovec) {
    const bool is_single = iovec.is_cons() && iovec.tail().is_nil();
    const std::optional<Bytes> bytes = flatten_iodata(context.heap, is_single ? iovec.head() : iovec);
    return bytes ? write_from(context, stream, *bytes, 0) : badarg();
}

void wake_when_ready(Context &context, Descriptor stream, Readiness readiness) {
    auto *waiting = new Waiting(self_of(context));
    context.set_trap_state(waiting);
    listen_for(readiness, stream, waiting->sleeper,
               [](Resource &sleeper) { wake(static_cast<Sleeper &>(sleeper).process); });
}

}  // namespace clause
