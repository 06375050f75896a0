#include "builtins/asn1/ber.hpp"
#include "builtins/builtins.hpp"

namespace clause {

BuiltinFamilies asn1_families() {
    static constexpr BuiltinTable (*kFamilies[])() = {asn1::ber_decoding_builtins,
                                                      asn1::ber_encoding_builtins, asn1::per_builtins};
    return kFamilies;
}

}  // namespace clause
