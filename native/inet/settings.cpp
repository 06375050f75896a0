#include "native/inet/settings.hpp"

#include <algorithm>

namespace clause::inet {
namespace {

struct Field {
    Option option;
    /// Null for one that means nothing on this system, and is always false.
    std::int32_t Settings::*member;
    /// Other sockets take it and leave it unanswered.
    std::optional<SocketType> only_for = std::nullopt;
    std::int32_t least = INT32_MIN;
};

constexpr Field kFields[] = {
    {Option::packet, &Settings::packet},
    {Option::mode, &Settings::is_binary},
    {Option::buffer, &Settings::buffer},
    {Option::header, &Settings::header},
    {Option::packet_size, &Settings::packet_size},
    {Option::line_delimiter, &Settings::line_delimiter},
    {Option::deliver, &Settings::delivers_terms},
    {Option::exit_on_close, &Settings::exit_on_close},
    {Option::high_watermark, &Settings::high_watermark, SocketType::stream},
    {Option::low_watermark, &Settings::low_watermark, SocketType::stream},
    {Option::high_msgq_watermark, &Settings::high_msgq_watermark, std::nullopt, 1},
    {Option::low_msgq_watermark, &Settings::low_msgq_watermark, std::nullopt, 1},
    {Option::send_timeout, &Settings::send_timeout, SocketType::stream},
    {Option::send_timeout_close, &Settings::send_timeout_close, SocketType::stream},
    {Option::delay_send, &Settings::delay_send, SocketType::stream},
    {Option::show_econnreset, &Settings::show_econnreset, SocketType::stream},
    {Option::read_ahead, &Settings::read_ahead, SocketType::stream},
    {Option::read_packets, &Settings::read_packets, SocketType::datagram, 1},
    {Option::debug, &Settings::debug},
    {Option::exclusiveaddruse, nullptr},
    {Option::non_block_send, nullptr},
};

const Field *find_field(Option option) {
    const Field *found = std::ranges::find(kFields, option, &Field::option);
    return found != std::end(kFields) ? found : nullptr;
}

/// The one that has just been set moves the other.
void keep_in_order(std::int32_t &low, std::int32_t &high, bool is_low_new) {
    low = std::max(low, 0);
    high = std::max(high, 0);
    if (low > high) (is_low_new ? high : low) = is_low_new ? low : high;
}

}  // namespace

std::optional<bool> Settings::set(Option option, Reader &reader, SocketType type) {
    const Field *field = find_field(option);
    if (field == nullptr) return std::nullopt;
    const std::int32_t value = reader.integer();
    if (field->member == nullptr || field->only_for.value_or(type) != type) return true;
    if (value < field->least) return false;
    this->*field->member = value;
    has_chosen_buffer |= option == Option::buffer;
    buffer = std::max(buffer, 1);
    keep_in_order(low_watermark, high_watermark, option == Option::low_watermark);
    keep_in_order(low_msgq_watermark, high_msgq_watermark, option == Option::low_msgq_watermark);
    return true;
}

std::optional<bool> Settings::get(Option option, Writer &writer, SocketType type) const {
    const Field *field = find_field(option);
    if (field == nullptr) return std::nullopt;
    if (option == Option::line_delimiter) return false;
    if (field->only_for.value_or(type) != type) return true;
    writer.byte(std::uint8_t(option));
    writer.integer(field->member != nullptr ? this->*field->member : 0);
    return true;
}

void Settings::follow_system_buffer(std::int32_t size, SocketType type) {
    constexpr std::int32_t kLargestDatagram = 64 * 1024;
    if (has_chosen_buffer) return;
    buffer = std::max(buffer, type == SocketType::datagram ? std::min(size, kLargestDatagram) : size);
}

Settings Settings::inherited() const {
    Settings copy = *this;
    copy.delay_send = 0;
    copy.has_chosen_buffer = false;
    return copy;
}

}  // namespace clause::inet
