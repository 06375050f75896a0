#include "core/process/census.hpp"

#include <algorithm>
#include <utility>

#include "core/process/lifetime.hpp"
#include "core/process/process_table.hpp"
#include "core/process/vital_processes.hpp"
#include "core/scheduler/run_queue.hpp"

namespace clause {
namespace {

/// A sender floods a mailbox if it has sent one part in so many of what is unread.
constexpr std::uint64_t kFloodShare = 16;

std::uint64_t binary_bytes_of(const Signal &message) { return message.holders().footprint(); }

std::uint64_t total_bytes_of(const Signal &message) {
    return sizeof(Signal) + message.block_words() * sizeof(Word) + binary_bytes_of(message);
}

std::uint64_t sum_of_unread(const Mailbox &mailbox, std::uint64_t (*measure)(const Signal &)) {
    std::uint64_t bytes = 0;
    for (const Signal *message = mailbox.first(); message != nullptr; message = message->next) {
        if (!message->is_on_heap()) bytes += measure(*message);
    }
    return bytes;
}

}  // namespace

Census::Census(OwnedBytes owned_bytes, std::uint64_t heavy_bytes) {
    const std::size_t total = ProcessTable::count();
    while (!(storage_ = ScratchArray<Holding>(total / scale_)) && scale_ < total) scale_ *= 2;
    if (!storage_) return;
    const VitalProcesses vital;
    for (const Pid pid : ProcessTable::newest(total / scale_)) {
        Process *process = try_claim(pid).process;
        if (process == nullptr) continue;
        process->handle_signals();
        const Mailbox &mailbox = process->mailbox;
        Holding &holding = storage_[count_++] = Holding{};
        holding.process = process;
        holding.bytes = process->memory_bytes() + sum_of_unread(mailbox, binary_bytes_of) +
                        process->heap.shared_bytes() + (owned_bytes != nullptr ? owned_bytes(pid) : 0);
        holding.is_vital = vital.contains(*process);
        holding.is_flooded = sum_of_unread(mailbox, total_bytes_of) >= heavy_bytes;
    }
    for (Holding &holding : holdings()) {
        if (holding.is_flooded) charge_senders(holding);
    }
}

Census::~Census() {
    for (const Holding &holding : holdings()) {
        if (holding.process->is_exiting()) terminate(*holding.process);
        release(*holding.process);
    }
    free_dead_in_queues();
}

Holding *Census::find(Term pid) const {
    if (!pid.is_local_pid()) return nullptr;
    const auto number_of = [](const Holding &holding) { return holding.process->pid().number(); };
    const auto found = std::ranges::lower_bound(holdings(), Pid(pid).number(), {}, number_of);
    return found != holdings().end() && found->process->pid() == pid ? &*found : nullptr;
}

/// A vital receiver cannot be ended, so all of its senders answer for their mail.
void Census::charge_senders(Holding &receiver) const {
    const Mailbox &mailbox = receiver.process->mailbox;
    for (const Signal *message = mailbox.first(); message != nullptr; message = message->next) {
        Holding *sender = message->is_on_heap() ? nullptr : find(message->envelope.from);
        if (sender != nullptr) sender->sum += total_bytes_of(*message);
    }
    const std::uint64_t least = receiver.is_vital ? 0 : sum_of_unread(mailbox, total_bytes_of) / kFloodShare;
    for (Holding &sender : holdings()) {
        const std::uint64_t sent = std::min(std::exchange(sender.sum, 0), receiver.bytes);
        if (sent < least || sender.is_vital) continue;
        receiver.bytes -= sent;
        sender.bytes += sent;
    }
}

}  // namespace clause
