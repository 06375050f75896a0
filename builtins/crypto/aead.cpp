// Authenticated encryption: GCM, CCM and ChaCha20-Poly1305.
#include "builtins/crypto/algorithms.hpp"
#include "builtins/crypto/ccm.hpp"
#include "builtins/crypto/families.hpp"
#include "builtins/crypto/parameters.hpp"
#include "builtins/crypto/portions.hpp"

namespace clause::crypto {
namespace {

constexpr Errors kErrors{"aead.c"};
constexpr std::size_t kLongestTag = EVP_MAX_AEAD_TAG_LENGTH;

using ByteSpan = std::span<const std::uint8_t>;

/// What stays the same from one message to the next.
struct Scheme {
    const Cipher *cipher = nullptr;
    ByteSpan key;
    std::size_t tag_size = 0;
    bool encrypts = true;

    /// libcrypto's CCM takes its lengths before its key, and its data in one piece.
    bool is_ccm() const { return cipher->mode == EVP_CIPH_CCM_MODE; }
};

/// A key that serves many messages. Each call takes the spare context, which is keyed, or else makes its own.
struct AeadState final : ResourceOf<AeadState> {
    static constexpr std::size_t kLibraryBytes = 1200;

    explicit AeadState(const Scheme &chosen) : ResourceOf(kLibraryBytes), key(chosen.key), scheme(chosen) {
        scheme.key = key.bytes();
    }
    ~AeadState() override { EVP_CIPHER_CTX_free(spare.load()); }

    const Secret key;
    Scheme scheme;
    Atomic<EVP_CIPHER_CTX *> spare;
};

struct Message {
    Bytes iv;
    Bytes text;
    Bytes associated;
    ByteSpan tag;  ///< The one to expect, when decrypting.

    /// The three are arguments from `first` on.
    Result read(Heap &heap, int first, Term iv_data, Term text_data, Term associated_data) {
        TRY(read_part(heap, iv_data, iv, first, "non-binary iv"));
        TRY(read_part(heap, text_data, text, first + 1, "non-binary text"));
        return read_part(heap, associated_data, associated, first + 2, "non-binary AAD");
    }

    static Result read_part(Heap &heap, Term data, Bytes &part, int argument, const char *if_bad) {
        const std::optional<Bytes> bytes = flatten_iodata(heap, data);
        if (!bytes) return kErrors.badarg(argument, if_bad);
        if (bytes->size() > kMostBytes) return kErrors.badarg(argument, "binary too long");
        part = *bytes;
        return kOk;
    }
};

/// One message on its way through the cipher. With a state, the tag follows the ciphertext in one binary.
class Passage {
  public:
    Passage(const Scheme &scheme, AeadState *state)
        : scheme_(scheme),
          state_(state),
          context_(state != nullptr ? state->spare.exchange(nullptr) : nullptr) {}

    /// `keeper` is the term of the state, if there is one.
    Result run(Context &context, const Message &message, Term keeper) &&;

    Result absorb(ByteSpan associated) {
        const bool is_done =
            associated.empty() ||
            (ccm_ ? ccm_->absorb(associated) : pass(associated.data(), associated.size(), nullptr));
        return is_done ? kOk : kErrors.badarg(4, "Can't set AAD");
    }

    /// What follows the associated data.
    Result run_text(Context &context, Bytes text, Term keeper) && {
        if (ccm_ && !ccm_->end_part()) return kErrors.badarg(4, "Can't set AAD");
        const bool appends_tag = state_ != nullptr && scheme_.encrypts;
        const NewBitstring output =
            allocate_binary(context.heap, text.size() + (appends_tag ? tag_room() : 0));
        TRY(output.term);
        input_ = text;
        output_ = output.data;
        if (!takes_portions()) return run_at_once(context, *this, text.size(), output.term);
        return run_in_portions(context, std::move(*this), text.size(), output.term, text.term, keeper);
    }

    Result step(std::size_t offset, std::size_t count) {
        const ByteSpan portion = input_.subspan(offset, count);
        if (ccm_ ? ccm_->pass(portion, output_ + offset) : pass(portion.data(), count, output_ + offset))
            return kOk;
        is_authentic_ = false;
        return scheme_.encrypts ? kErrors.badarg(3, "Can't set in-text") : kOk;
    }

    Result finish(Heap &heap, Term output) {
        const Result result = scheme_.encrypts ? seal(heap, output) : verify(output);
        if (state_ != nullptr && !result.failed() && is_authentic_)
            EVP_CIPHER_CTX_free(state_->spare.exchange(context_.release()));
        return result;
    }

  private:
    bool takes_portions() const { return !scheme_.is_ccm() || ccm_; }
    /// libcrypto refuses a longer tag before it writes any.
    std::size_t tag_room() const { return std::min(scheme_.tag_size, kLongestTag); }

    bool control(int command, std::size_t size, const std::uint8_t *bytes) {
        // NOLINTNEXTLINE(*-const-cast): only the command that gets a tag writes.
        return EVP_CIPHER_CTX_ctrl(context_.get(), command, int(size), const_cast<std::uint8_t *>(bytes)) > 0;
    }
    bool initialize(const EVP_CIPHER *method, const std::uint8_t *key, const std::uint8_t *iv) {
        return EVP_CipherInit_ex2(context_.get(), method, key, iv, int{scheme_.encrypts}, nullptr) > 0;
    }
    bool pass(const std::uint8_t *input, std::size_t size, std::uint8_t *output) {
        int written = 0;
        return EVP_CipherUpdate(context_.get(), output, &written, input, int(size)) > 0;
    }
    bool end() {
        if (ccm_) return ccm_->end();
        int written = 0;
        return EVP_CipherFinal_ex(context_.get(), output_ + input_.size(), &written) > 0;
    }

    Result begin(const Message &message);
    Result begin_ccm(const Message &message);
    Result seal(Heap &heap, Term ciphertext);
    Result verify(Term plaintext);

    Scheme scheme_;
    AeadState *state_;
    CipherContext context_;
    std::unique_ptr<Ccm> ccm_;  ///< Does the work for a long message, which libcrypto has only checked.
    ByteSpan input_;
    std::uint8_t *output_ = nullptr;
    bool is_authentic_ = true;
};

/// Associated data of more than a portion. The text may be short and move meanwhile, so it waits as a term.
struct Prelude {
    Passage passage;
    ByteSpan associated;
    std::size_t text_size;

    Result step(std::size_t offset, std::size_t count) {
        return passage.absorb(associated.subspan(offset, count));
    }
    /// {Text, Keeper}
    Result finish(Context &context, Term kept) {
        const Bytes text = *bytes_of(context.heap, Tuple(kept)[0]);
        return std::move(passage).run_text(context, {text.first(text_size), text.term}, Tuple(kept)[1]);
    }
};

Result Passage::run(Context &context, const Message &message, Term keeper) && {
    TRY(begin(message));
    const Bytes associated = message.associated;
    if (associated.size() > kPortionBytes && takes_portions()) {
        return run_in_portions(context, Prelude{std::move(*this), associated, message.text.size()},
                               associated.size(), context.heap.tuple(message.text.term, keeper),
                               associated.term);
    }
    charge_bytes(associated.size());
    TRY(absorb(associated));
    return std::move(*this).run_text(context, message.text, keeper);
}

Result Passage::begin(const Message &message) {
    const bool is_new = context_ == nullptr;
    if (is_new) {
        context_.reset(EVP_CIPHER_CTX_new());
        if (!context_ || !initialize(scheme_.cipher->method, nullptr, nullptr))
            return kErrors.error(kNoArgument, "CipherInit failed");
    }
    const bool has_usual_iv = is_new && !scheme_.is_ccm() && message.iv.size() == scheme_.cipher->iv_size;
    if (!has_usual_iv && !control(EVP_CTRL_AEAD_SET_IVLEN, message.iv.size(), nullptr))
        return kErrors.badarg(2, "Bad IV length");
    if (scheme_.is_ccm() && !control(EVP_CTRL_AEAD_SET_TAG, scheme_.tag_size, message.tag.data()))
        return kErrors.badarg(5, "Can't set tag");
    if (!initialize(nullptr, is_new || scheme_.is_ccm() ? scheme_.key.data() : nullptr, message.iv.data()))
        return kErrors.error(kNoArgument, "Can't set key and iv");
    if (scheme_.is_ccm()) return begin_ccm(message);
    if (!scheme_.encrypts) {
        is_authentic_ =
            !message.tag.empty() && control(EVP_CTRL_AEAD_SET_TAG, message.tag.size(), message.tag.data());
    }
    return kOk;
}

Result Passage::begin_ccm(const Message &message) {
    const Ccm::Header header{message.iv, scheme_.tag_size, message.associated.size(), message.text.size()};
    if (header.associated_size + header.text_size <= kPortionBytes || !header.fits() || is_fips_mode())
        return kErrors.check(int{pass(nullptr, header.text_size, nullptr)}, "Can't set text size");
    ccm_ = std::make_unique<Ccm>();
    return kErrors.check(int{ccm_->begin(*scheme_.cipher, scheme_.key, header, message.tag)},
                         "Can't set key and iv");
}

Result Passage::seal(Heap &heap, Term ciphertext) {
    if (!end()) return kErrors.error(kNoArgument, "Encrypt error");
    const NewBitstring tag = state_ != nullptr ? NewBitstring{ciphertext, output_ + input_.size()}
                                               : allocate_binary(heap, tag_room());
    TRY(tag.term);
    if (ccm_) {
        std::ranges::copy(ccm_->tag(), tag.data);
    } else if (scheme_.tag_size > kLongestTag ||
               !control(EVP_CTRL_AEAD_GET_TAG, scheme_.tag_size, tag.data)) {
        return kErrors.error(kNoArgument, "Can't get Tag");
    }
    return state_ != nullptr ? ciphertext : heap.tuple(ciphertext, tag.term);
}

Result Passage::verify(Term plaintext) {
    is_authentic_ = is_authentic_ && (!takes_portions() || end());
    if (is_authentic_) return plaintext;
    OPENSSL_cleanse(output_, input_.size());
    return "error"_atom;
}

Result read_key(Heap &heap, Term name, Term key_data, Term encrypts, int flag_argument, Scheme &scheme) {
    if (!encrypts.is_boolean()) return kErrors.badarg(flag_argument, "Bad enc flag");
    if (!name.is_atom()) return kErrors.badarg(0, "non-atom cipher type");
    const std::optional<Bytes> key = flatten_iodata(heap, key_data);
    if (!key) return kErrors.badarg(1, "non-binary key");
    scheme = {.cipher = find_cipher(name), .key = *key, .encrypts = encrypts.is_true()};
    return kOk;
}

Result read_tag_size(Term size, int argument, Scheme &scheme) {
    if (!size.is_small_in(0, kMostBytes)) return kErrors.badarg(argument, "Bad Tag length");
    scheme.tag_size = size.small_value();
    return kOk;
}

Result check_cipher(const Scheme &scheme) {
    if (scheme.cipher == nullptr || !scheme.cipher->takes_key_of(scheme.key.size()))
        return kErrors.badarg(0, "Unknown cipher or invalid key size");
    if (scheme.cipher->method == nullptr)
        return kErrors.notsup(0, "The cipher is not supported in this libcrypto version");
    return scheme.cipher->is_aead ? kOk : kErrors.badarg(0, "Not aead cipher");
}

Result one_time(Context &context, Term name, Term key, Term iv, Term text, Term associated, Term tag_or_size,
                Term encrypts) {
    Scheme scheme;
    Message message{};
    TRY(read_key(context.heap, name, key, encrypts, 6, scheme));
    TRY(message.read(context.heap, 2, iv, text, associated));
    if (scheme.encrypts) {
        TRY(read_tag_size(tag_or_size, 5, scheme));
    } else {
        Bytes tag{};
        TRY(Message::read_part(context.heap, tag_or_size, tag, 5, "non-binary Tag"));
        message.tag = tag;
        scheme.tag_size = tag.size();
    }
    TRY(check_cipher(scheme));
    return Passage(scheme, nullptr).run(context, message, Term::nil());
}

Result init(Heap &heap, Term name, Term key, Term tag_size, Term encrypts) {
    Scheme scheme;
    TRY(read_key(heap, name, key, encrypts, 3, scheme));
    TRY(read_tag_size(tag_size, 2, scheme));
    TRY(check_cipher(scheme));
    auto *state = new AeadState(scheme);
    const Term handle = heap.adopt_resource(*state);
    return state->key ? handle : out_of_memory();
}

Result with_state(Context &context, Term handle, Term iv, Term text, Term associated) {
    AeadState *state = AeadState::from(handle);
    if (state == nullptr) return kErrors.badarg(0, "Bad State");
    const Scheme &scheme = state->scheme;
    Message message{};
    TRY(message.read(context.heap, 1, iv, text, associated));
    if (!scheme.encrypts) {
        if (message.text.size() < scheme.tag_size) return kErrors.error(kNoArgument, "Bad in data");
        message.tag = message.text.last(scheme.tag_size);
        message.text = {message.text.first(message.text.size() - scheme.tag_size), message.text.term};
    }
    return Passage(scheme, state).run(context, message, handle);
}

/// In FIPS mode CCM is left to the approved provider, and so cannot go in portions.
bool is_long_message(Term cipher_name, Term text, Term associated) {
    return is_fips_mode() && cipher_name.is_atom() && Atom(cipher_name).text().ends_with("ccm") &&
           size_if_binary(associated) + size_if_binary(text) > kMostAtOnce;
}

bool is_long_one_time(const Term *arguments) {
    return is_long_message(arguments[0], arguments[3], arguments[4]);
}

bool is_long_with_state(const Term *arguments) {
    const AeadState *state = AeadState::from(arguments[0]);
    return state != nullptr && is_long_message(state->scheme.cipher->name, arguments[2], arguments[3]);
}

}  // namespace

BuiltinTable aead_builtins() {
    static constexpr BuiltinEntry kEntries[] = {
        crypto_nif<one_time, is_long_one_time, 3, 4>("aead_cipher_nif"),
        crypto_nif<init>("aead_cipher_init_nif"),
        crypto_nif<with_state, is_long_with_state, 2, 3>("aead_cipher_nif"),
    };
    return kEntries;
}

}  // namespace clause::crypto
