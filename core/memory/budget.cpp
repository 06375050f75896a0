#include "core/memory/budget.hpp"

#include <algorithm>
#include <utility>

#include "core/interpreter/machine.hpp"

namespace clause::budget {
namespace {

constexpr std::int64_t kCreditBytes = 128 << 10;
constexpr std::int64_t kNoLimit = std::int64_t{1} << 60;

constinit Atomic<std::int64_t> limit_bytes{kNoLimit};
/// Using more than this is a shortage.
constinit Atomic<std::int64_t> line{kNoLimit};
/// What is in use, and the credit of all threads.
alignas(kThreadSpacing) constinit Atomic<std::int64_t> booked;

std::int64_t usual_line() { return std::int64_t(limit() - margin()); }

void declare_shortage() {
    is_short.store(true);
    is_watched.store(true);
    if (machine.context != nullptr) end_time_slice();
}

}  // namespace

CLAUSE_THREAD_LOCAL constinit Account account;
constinit Atomic<bool> is_short;
constinit Atomic<bool> is_watched;

void set_limit(std::uint64_t bytes) {
    limit_bytes.store(std::int64_t(std::min<std::uint64_t>(bytes, kNoLimit)));
    line.store(usual_line());
}

std::uint64_t limit() { return limit_bytes.load(); }
std::uint64_t in_use() { return std::max<std::int64_t>(booked.load() - account.credit, 0); }
std::uint64_t available() { return limit() - std::min(limit(), in_use()); }

bool is_modest(std::uint64_t bytes) { return bytes <= margin() / 8; }

bool allows(std::uint64_t bytes) {
    // Other threads run on for a moment after the offender has taken all there is.
    if (is_modest(bytes)) return in_use() + bytes <= limit() + margin();
    // A thread without credit is in a blocking call, whose memory no census sees: another would be killed for
    // it.
    return bytes + (account.usual_credit == 0 ? 2 * margin() : 0) <= available();
}

void note_exhaustion() {
    if (in_use() < limit()) set_limit(in_use());
    declare_shortage();
}

void give_credit(bool is_given) {
    account.usual_credit = is_given ? kCreditBytes : 0;
    settle();
}

void settle() {
    const std::int64_t change = account.usual_credit - std::exchange(account.credit, account.usual_credit);
    const std::int64_t total = booked.add(change);
    account.settled += change;
    const bool is_worth_watching = total > limit_bytes.load() / 2 || is_short.load();
    if (is_worth_watching != is_watched.load()) is_watched.store(is_worth_watching);
    if (change > 0 && total > line.load()) declare_shortage();
    if (change < 0 && line.load() > usual_line() && is_relieved()) line.store(usual_line());
}

bool is_relieved() { return in_use() + margin() / 2 <= std::uint64_t(usual_line()); }

void end_shortage() {
    line.store(std::max(usual_line(), std::int64_t(in_use() + std::max(available() / 2, margin() / 8))));
    is_short.store(false);
}

}  // namespace clause::budget
