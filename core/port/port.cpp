// A port's life, its timer and its monitors.
#include "core/port/port.hpp"

#include <algorithm>

#include "core/port/port_table.hpp"
#include "core/process/monitors.hpp"
#include "core/process/names.hpp"
#include "core/process/signals.hpp"
#include "core/scheduler/clock.hpp"
#include "core/scheduler/crew.hpp"
#include "core/support/heap_sort.hpp"

namespace clause {

Port::Port(Driver &driver, std::string name, Pid owner, const PortOptions &chosen)
    : SharedObject(sizeof(Port)),
      options(chosen),
      owner_(owner.word()),
      caller_(owner),
      driver_(&driver),
      lock_(driver.shared_lock() != nullptr ? *driver.shared_lock() : own_lock_),
      name_(std::move(name)),
      data_("undefined"_atom) {}

Port::~Port() { delete instance_; }

Counted<Port> Port::create(Driver &driver, std::string name, Pid owner, const PortOptions &options) {
    auto port = Counted<Port>::adopt(new Port(driver, std::move(name), owner, options));
    return PortTable::add(*port) ? port : Counted<Port>();
}

void Port::start(DriverInstance *instance) {
    instance_ = instance;
    if (instance == nullptr) return close("kill"_atom);
    if (awaited_start_ == 0) link_to(owner());
}

void Port::defer_start() { awaited_start_ = Reference::next_number(); }

void Port::acknowledge_start(std::optional<Atom> error) {
    const Entered entered(*this);
    if (awaited_start_ == 0 || std::exchange(is_acknowledged_, true)) return;
    if (error) {
        close("kill"_atom);
    } else {
        link_to(owner());
    }
    Heap scratch;
    send(scratch.tuple(scratch.make_reference(awaited_start_), error ? Term(*error) : id_));
}

void Port::link_to(Pid process) {
    Bond &link = bonds_.find_or_add(Bond::link_key(process));
    link.peer = process;
    if (!std::exchange(link.is_active, true) && !send_link(id_, process)) close("noproc"_atom);
}

void Port::exit(Term reason) {
    const Entered entered(*this);
    if (state_.load() == lingering) is_killed_ = true;
    close(reason);
}

void Port::close(Term reason) {
    if (!is_open()) return;
    is_killed_ = reason == "kill"_atom;
    reason_ = StoredTerm(is_killed_ ? "killed"_atom : reason);
    state_.store(closing);
}

void Port::settle_and_leave() {
    const Counted<Port> kept(this);
    const auto must_linger = [this] {
        return !is_killed_ && instance_ != nullptr && instance_->queued_bytes() != 0;
    };
    if (state_.load() == closing) {
        state_.store(lingering);
        announce_exit();
        if (must_linger()) instance_->flush();
    }
    if (state_.load() == lingering && !must_linger()) stop();
    leave();
}

/// As in OTP, links hear before monitors.
void Port::announce_exit() {
    if (awaited_start_ != 0 && instance_ != nullptr) acknowledge_start("badarg"_atom);
    release_name_of(id_);
    if (is_silent_) return;
    set_busy(false);
    const Term reason = reason_.get().is_none() ? "system_limit"_atom : reason_.get();
    std::vector<Bond> bonds;
    bonds_.for_each([&bonds](const Bond &bond) { bonds.push_back(bond); });
    heap_sort(bonds, {}, [](const Bond &bond) { return std::rotr(bond.key, Bond::kTypeBits); });
    for (const Bond &bond : bonds) {
        // Its own monitors last until it stops.
        if (bond.type() != Bond::Type::reference) bonds_.erase(*bonds_.find(bond.key));
        if (bond.type() == Bond::Type::link) send_link_exit(id_, bond.peer, reason);
        if (bond.type() == Bond::Type::watcher) send_down(id_, bond.peer, bond.reference(), reason);
    }
}

void Port::stop() {
    state_.store(stopped);
    if (instance_ != nullptr) instance_->stop();
    timer_.reset();
    bonds_.for_each([this](const Bond &bond) {
        if (bond.type() == Bond::Type::reference) send_demonitor(id_, bond.peer, bond.reference());
    });
    PortTable::remove(*this);
    if (!confirms_close_) return;
    Heap scratch;
    send(scratch.tuple(id_, "closed"_atom));
}

void Port::set_busy(bool is_busy) {
    is_busy_ = is_busy && is_open();
    if (is_busy_) return;
    for (const Pid sender : std::exchange(suspended_, {})) resume(sender);
}

void Port::set_timer(std::uint64_t milliseconds) {
    timer_.reset();
    if (state_.load() == stopped) return;
    const Timer::Action expire = [](Word id) {
        const Counted<Port> port = find_port(Term::from_word(id));
        if (!port) return;
        const Entered entered(*port);
        // It may have been set anew since it ran out.
        if (!entered || !port->timer_.has_expired()) return;
        port->timer_.reset();
        port->instance_->timeout();
    };
    const std::int64_t now = monotonic_time();
    const std::uint64_t most = (kEndOfTime - now) / kNanosecondsPerMillisecond;
    // Even a timer of no length waits for the next look at the clock, lest a chain of them starve all else.
    deadline_ = now + 1 + std::int64_t(std::min(milliseconds, most)) * kNanosecondsPerMillisecond;
    timer_.start_at(deadline_, expire, id_.word());
    if (kHasThreads && !crew::this_thread.is_scheduler) wake_first_scheduler();
}

std::uint64_t Port::timer_milliseconds_left() const {
    if (timer_.is_idle()) return 0;
    return std::max<std::int64_t>(deadline_ - monotonic_time(), 0) / kNanosecondsPerMillisecond;
}

Word Port::monitor(Pid process) {
    const Word number = Reference::next_number();
    if (state_.load() == stopped || !process_exists(process) || !send_monitor(id_, process, number)) return 0;
    bonds_.find_or_add(Bond::reference_key(number)).peer = process;
    return number;
}

bool Port::demonitor(Word monitor) {
    Bond *bond = bonds_.find(Bond::reference_key(monitor));
    if (bond == nullptr) return false;
    send_demonitor(id_, bond->peer, monitor);
    bonds_.erase(*bond);
    return true;
}

Term Port::monitored_process(Word monitor) const {
    const Bond *bond = bonds_.find(Bond::reference_key(monitor));
    return bond == nullptr ? Term::none() : bond->peer;
}

}  // namespace clause
