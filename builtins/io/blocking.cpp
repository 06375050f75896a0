#include "builtins/io/blocking.hpp"

#include "core/host/host.hpp"

namespace clause {

bool may_block(Context &context, Term subject, Streams streams) {
    if (File *file = File::from(subject)) {
        return file->is_open() && &file->files() == &host() &&
               (streams == Streams::may_block || file->is_regular());
    }
    const std::optional<Bytes> name = bytes_of(context.heap, subject);
    return name && locate(name_in(*name)).files == &host();
}

}  // namespace clause
