// Driver binaries, a port's queue, and the lock that lets other threads at that.
#include <algorithm>

#include "native/driver/native_driver.hpp"

namespace clause {
namespace {

/// The queue of a port that has stopped gives -1.
template <class Operation>
ErlDrvSSizeT with_queue(ErlDrvPort handle, Operation operation) {
    NativePort &port = NativePort::of(handle);
    return port.has_stopped ? -1 : ErlDrvSSizeT(operation(port.queue));
}

int add(ErlDrvPort handle, void (IoQueue::*push)(IoChunk), IoChunk chunk) {
    return int(with_queue(handle, [=](IoQueue &queue) {
        (queue.*push)(chunk);
        return 0;
    }));
}

IoChunk part_of(ErlDrvBinary *binary, std::size_t start, std::size_t size) {
    return {{as_blob(binary)->data() + start, size}, as_blob(binary)};
}

}  // namespace

extern "C" {

ErlDrvBinary *driver_alloc_binary(ErlDrvSizeT size) { return as_driver_binary(copy_to_blob({}, size)); }

ErlDrvBinary *driver_realloc_binary(ErlDrvBinary *binary, ErlDrvSizeT size) {
    if (binary == nullptr) return driver_alloc_binary(size);
    Blob *old = as_blob(binary);
    if (size == old->capacity()) return binary;
    Blob *copy = copy_to_blob({old->data(), old->capacity()}, size);
    if (copy != nullptr) old->release();
    return as_driver_binary(copy);
}

void driver_free_binary(ErlDrvBinary *binary) {
    if (binary != nullptr) as_blob(binary)->release();
}

ErlDrvSInt driver_binary_get_refc(ErlDrvBinary *binary) { return as_blob(binary)->references(); }

ErlDrvSInt driver_binary_inc_refc(ErlDrvBinary *binary) {
    as_blob(binary)->retain();
    return driver_binary_get_refc(binary);
}

/// Unlike driver_free_binary, it never frees.
ErlDrvSInt driver_binary_dec_refc(ErlDrvBinary *binary) {
    const ErlDrvSInt left = driver_binary_get_refc(binary) - 1;
    if (left != 0) as_blob(binary)->release();
    return left;
}

ErlDrvSizeT driver_vec_to_buf(ErlIOVec *vector, char *buffer, ErlDrvSizeT room) {
    std::size_t copied = 0;
    PieceVector::of(*vector).for_each_after(0, [&](IoChunk chunk) {
        const std::size_t count = std::min(chunk.bytes.size(), room - copied);
        std::copy_n(chunk.bytes.data(), count, buffer + copied);
        copied += count;
    });
    return copied;
}

int driver_enq(ErlDrvPort handle, char *bytes, ErlDrvSizeT size) {
    return add(handle, &IoQueue::push_back, {byte_span(bytes, size)});
}

int driver_pushq(ErlDrvPort handle, char *bytes, ErlDrvSizeT size) {
    return add(handle, &IoQueue::push_front, {byte_span(bytes, size)});
}

int driver_enq_bin(ErlDrvPort handle, ErlDrvBinary *binary, ErlDrvSizeT start, ErlDrvSizeT size) {
    return add(handle, &IoQueue::push_back, part_of(binary, start, size));
}

int driver_pushq_bin(ErlDrvPort handle, ErlDrvBinary *binary, ErlDrvSizeT start, ErlDrvSizeT size) {
    return add(handle, &IoQueue::push_front, part_of(binary, start, size));
}

int driver_enqv(ErlDrvPort handle, ErlIOVec *vector, ErlDrvSizeT skipped) {
    return int(with_queue(handle, [=](IoQueue &queue) {
        return PieceVector::of(*vector).for_each_after(skipped,
                                                       [&queue](IoChunk chunk) { queue.push_back(chunk); })
                   ? 0
                   : -1;
    }));
}

int driver_pushqv(ErlDrvPort handle, ErlIOVec *vector, ErlDrvSizeT skipped) {
    return int(with_queue(handle, [=](IoQueue &queue) {
        std::vector<IoChunk> chunks;
        if (!PieceVector::of(*vector).for_each_after(skipped,
                                                     [&chunks](IoChunk chunk) { chunks.push_back(chunk); }))
            return -1;
        for (; !chunks.empty(); chunks.pop_back()) queue.push_front(chunks.back());
        return 0;
    }));
}

ErlDrvSizeT driver_deq(ErlDrvPort handle, ErlDrvSizeT bytes) {
    return with_queue(handle,
                      [bytes](IoQueue &queue) { return queue.drop(bytes) ? queue.size() : SIZE_MAX; });
}

ErlDrvSizeT driver_sizeq(ErlDrvPort handle) {
    return with_queue(handle, [](IoQueue &queue) { return queue.size(); });
}

ErlDrvSizeT driver_peekqv(ErlDrvPort handle, ErlIOVec *vector) {
    if (vector == nullptr) return SIZE_MAX;
    return with_queue(handle, [vector](IoQueue &queue) {
        *vector = {queue.piece_count(), queue.size(), queue.pieces(), queue.binaries()};
        return queue.size();
    });
}

SysIOVec *driver_peekq(ErlDrvPort handle, int *count) {
    *count = int(with_queue(handle, [](IoQueue &queue) { return queue.piece_count(); }));
    return NativePort::of(handle).queue.pieces();
}

ErlDrvPDL driver_pdl_create(ErlDrvPort handle) {
    NativePort &port = NativePort::of(handle);
    if (port.data_lock) return nullptr;
    port.data_lock = Counted<erl_drv_port_data_lock>::adopt(new erl_drv_port_data_lock(port.port));
    return port.data_lock.get();
}

void driver_pdl_lock(ErlDrvPDL lock) {
    lock->retain();
    lock->mutex.lock();
}

void driver_pdl_unlock(ErlDrvPDL lock) {
    lock->mutex.unlock();
    lock->release();
}

ErlDrvSInt driver_pdl_get_refc(ErlDrvPDL lock) { return lock->references(); }

ErlDrvSInt driver_pdl_inc_refc(ErlDrvPDL lock) {
    lock->retain();
    return lock->references();
}

ErlDrvSInt driver_pdl_dec_refc(ErlDrvPDL lock) {
    const ErlDrvSInt left = lock->references() - 1;
    lock->release();
    return left;
}

}  // extern "C"

}  // namespace clause
