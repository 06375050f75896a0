// The requests that every socket answers at once.
#include <sys/ioctl.h>

#include <cmath>

#include "native/inet/interfaces.hpp"
#include "native/inet/name_space.hpp"
#include "native/inet/socket.hpp"

namespace clause::inet {
namespace {

int system_type(SocketType type) { return type == SocketType::stream ? SOCK_STREAM : SOCK_DGRAM; }

}  // namespace

Fault Socket::answer(Request request, Reader &reader, Writer &reply) {
    switch (request) {
        case Request::open:
            return open(reader);
        case Request::adopt:
            return adopt(reader);
        case Request::close:
            finish_waiting(kClosed);
            close();
            return 0;
        case Request::bind:
            return bind(reader, reply);
        case Request::name:
        case Request::names:
            return write_address(false, reply);
        case Request::peer:
        case Request::peers:
            return state_ == State::connected ? write_address(true, reply) : ENOTCONN;
        case Request::set_name:
            return pretend_address(extras().name, reader);
        case Request::set_peer:
            return pretend_address(extras().peer, reader);
        case Request::set_options:
            return set_options(reader);
        case Request::get_options:
            return get_options(reader, reply);
        case Request::statistics:
            return write_statistics(reader, reply);
        case Request::subscribe:
            return subscribe(reader, reply);
        case Request::descriptor:
            reply.integer(extras_ ? extras_->adopted.value_or(descriptor()) : descriptor());
            return state_ == State::closed ? EINVAL : 0;
        case Request::type:
            reply.integer(family_of(system_.domain));
            reply.integer(int(type_));
            return 0;
        case Request::status:
            reply.integer(status());
            return 0;
        case Request::ignore:
            if (type_ != SocketType::stream || state_ != State::connected) return EINVAL;
            is_ignored_ = reader.byte() != 0;
            return 0;
        default:
            return answer_about_machine(request, descriptor(), name_space(), reader, reply);
    }
}

Socket::Extras &Socket::extras() {
    if (!extras_) extras_ = std::make_unique<Extras>();
    return *extras_;
}

const std::string &Socket::name_space() const {
    [[clang::no_destroy]] static const std::string own;
    return extras_ ? extras_->name_space : own;
}

Fault Socket::open(Reader &reader) {
    constexpr std::uint8_t kMultipath = 4;
    constexpr int kSystemMultipath = 262;
    const int domain = domain_of(reader.byte());
    const auto type = SocketType(reader.byte());
    const int protocol = reader.byte() == kMultipath ? kSystemMultipath : 0;
    if (domain == AF_UNSPEC) return EAFNOSUPPORT;
    if (type != type_ || !reader.is_spent() || state_ != State::closed) return EINVAL;
    return in_name_space(name_space(), [&] {
        system_ = {socket(domain, system_type(type_) | SOCK_NONBLOCK | SOCK_CLOEXEC, protocol), domain};
        if (descriptor() >= 0) state_ = State::open;
        return fault_of(descriptor());
    });
}

/// The descriptor stays its owner's to close, and may be another port's, so this one works on a duplicate.
Fault Socket::adopt(Reader &reader) {
    const int domain = domain_of(reader.byte());
    const auto type = SocketType(reader.byte());
    const Descriptor given = reader.integer();
    if (type != type_ || reader.is_spoiled() || state_ != State::closed) return EINVAL;
    Address address;
    if (getsockname(given, &address.generic, &address.size) < 0) return errno;
    if (address.domain() != domain) return EINVAL;
    system_ = {fcntl(given, F_DUPFD_CLOEXEC, 0), domain};
    if (descriptor() < 0) return errno;
    const int on = 1;
    ioctl(descriptor(), FIONBIO, &on);
    extras().adopted = given;
    const bool has_peer =
        type_ == SocketType::stream && getpeername(given, &address.generic, &address.size) == 0;
    state_ = has_peer ? State::connected : State::open;
    return 0;
}

Fault Socket::bind(Reader &reader, Writer &reply) const {
    if (state_ != State::open) return kBadPort;
    Address address;
    if (const Fault fault = address.read(reader, system_.domain)) return fault;
    if (::bind(descriptor(), &address.generic, address.size) < 0) return errno;
    if (address.port() == 0) getsockname(descriptor(), &address.generic, &address.size);
    reply.number(address.port());
    return 0;
}

Fault Socket::write_address(bool of_peer, Writer &reply) const {
    Address address;
    const std::optional<Address> pretended = !extras_  ? std::nullopt
                                             : of_peer ? extras_->peer
                                                       : extras_->name;
    if (!pretended &&
        (of_peer ? getpeername : getsockname)(descriptor(), &address.generic, &address.size) < 0)
        return errno;
    pretended.value_or(address).write(reply);
    return 0;
}

Fault Socket::pretend_address(std::optional<Address> &address, Reader &reader) const {
    address.reset();
    if (!reader.has_more()) return 0;
    Address given;
    const Fault fault = given.read(reader, system_.domain);
    if (fault == 0) address = given;
    return fault;
}

Fault Socket::write_statistics(Reader &reader, Writer &reply) const {
    constexpr std::size_t kFirstWide = 9;
    // In the order of their numbers, from 1.
    const std::uint64_t figures[] = {
        received_.count, received_.largest, received_.average(), std::uint64_t(std::abs(received_.deviation)),
        sent_.count,     sent_.largest,     sent_.average(),     queued_bytes(),
        received_.bytes, sent_.bytes};
    while (reader.has_more()) {
        const std::uint8_t number = reader.byte();
        if (number == 0 || number > std::size(figures)) return EINVAL;
        reply.byte(number);
        if (number >= kFirstWide) reply.number(std::uint32_t(figures[number - 1] >> 32));
        reply.number(std::uint32_t(figures[number - 1]));
    }
    return 0;
}

std::int32_t Socket::status() const {
    // In the order of State.
    constexpr std::int32_t kOfState[] = {0, 0x01, 0x09, 0x11, 0x05};
    constexpr std::int32_t kAccepting = 0x20;
    constexpr std::int32_t kBusy = 0x80;
    return kOfState[int(state_)] | (is_accepting() ? kAccepting : 0) | (port_.is_busy() ? kBusy : 0);
}

Fault Socket::subscribe(Reader &reader, Writer &reply) {
    constexpr std::uint8_t kEmptyQueue = 1;
    while (reader.has_more()) {
        if (reader.byte() != kEmptyQueue) return EINVAL;
        if (queued_bytes() != 0) extras().subscribers.push_back(port_.caller());
        reply.byte(kEmptyQueue);
        reply.number(std::uint32_t(queued_bytes()));
    }
    return 0;
}

Fault Socket::set_options(Reader &reader) {
    bool is_valid = true;
    bool has_set_active = false;
    while (is_valid && reader.has_more()) {
        const auto option = Option(reader.byte());
        has_set_active |= option == Option::active;
        is_valid = set_option(option, reader);
    }
    on_options_set(has_set_active);
    return is_valid && reader.is_spent() ? 0 : EINVAL;
}

bool Socket::set_option(Option option, Reader &reader) {
    if (option == Option::active) return set_active(reader);
    if (const std::optional<bool> is_valid = settings_.set(option, reader, type_)) return *is_valid;
    if (option == Option::netns) {
        extras().name_space = reader.sized<std::uint32_t>();
        return true;
    }
    if (option == Option::recbuf) settings_.follow_system_buffer(Reader(reader).integer(), type_);
    settings_.may_linger |= option == Option::linger || option == Option::raw;
    return system_.set_option(option, reader);
}

bool Socket::set_active(Reader &reader) {
    const auto active = reader.number<std::uint32_t>();
    if (active > std::uint32_t(Active::counted)) return false;
    const bool is_counted = Active(active) == Active::counted;
    const int count = is_counted ? active_count_ + reader.number<std::int16_t>() : 0;
    if (count > INT16_MAX) return false;
    active_ = Active(active);
    active_count_ = std::int16_t(std::max(count, 0));
    if (is_counted && active_count_ == 0) turn_passive();
    return true;
}

Fault Socket::get_options(Reader &reader, Writer &reply) const {
    while (reader.has_more()) {
        const auto option = Option(reader.byte());
        if (option == Option::active) {
            reply.byte(std::uint8_t(option));
            reply.integer(int(active_));
            if (active_ == Active::counted) reply.number(active_count_);
        } else if (option == Option::netns) {
            if (name_space().empty()) continue;
            reply.byte(std::uint8_t(option));
            reply.sized<std::uint32_t>(name_space());
        } else {
            const std::optional<bool> is_valid = settings_.get(option, reply, type_);
            if (!(is_valid ? *is_valid : system_.get_option(option, reader, reply))) return EINVAL;
        }
    }
    return reader.is_spent() ? 0 : EINVAL;
}

}  // namespace clause::inet
