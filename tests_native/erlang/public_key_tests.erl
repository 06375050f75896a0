%% Signatures, key agreement and encapsulation, and the certificates that are built on them.
-module(public_key_tests).
-export([main/1]).

-include_lib("public_key/include/public_key.hrl").

main(_) ->
    {RsaPublic, RsaPrivate} = rsa_keys(),
    rsa(RsaPublic, RsaPrivate),
    signatures(),
    agreement(),
    encapsulation(),
    passwords(),
    certificates(),
    [io:format("~0p~n", [failure(Fun)]) || Fun <- faults(RsaPublic, RsaPrivate)].

%% From two Mersenne primes, so that the answers are known.
rsa_keys() ->
    {P, Q, E} = {mersenne(607), mersenne(521), 65537},
    D = inverse(E, (P - 1) * (Q - 1)),
    {[E, P * Q], [E, P * Q, D, P, Q, D rem (P - 1), D rem (Q - 1), inverse(Q, P)]}.

mersenne(Bits) -> 1 bsl Bits - 1.

inverse(1, _) -> 1;
inverse(A, Modulus) -> (1 + Modulus * (A - inverse(Modulus rem A, A))) div A.

rsa(Public, Private) ->
    Pss = {rsa_padding, rsa_pkcs1_pss_padding},
    show(rsa, [signed(rsa, Digest, Private, Public, Options)
               || {Digest, Options} <- [{sha256, []}, {none, []}, {md5, []}, {sha, [{rsa_padding, rsa_x931_padding}]},
                                        {sha384, [Pss, {rsa_pss_saltlen, 0}, {rsa_mgf1_md, sha}]}]]),
    Signature = crypto:sign(rsa, sha256, "text", lists:sublist(Private, 3)),
    Signature = crypto:sign(rsa, sha256, {digest, crypto:hash(sha256, "text")}, Private),
    Oaep = [{rsa_padding, rsa_pkcs1_oaep_padding}, {rsa_oaep_md, sha256}, {rsa_oaep_label, <<"label">>}],
    [<<"text">> = crypto:private_decrypt(rsa, crypto:public_encrypt(rsa, <<"text">>, Public, Options), Private, Options)
     || Options <- [[], Oaep]],
    <<"text">> = crypto:public_decrypt(rsa, crypto:private_encrypt(rsa, <<"text">>, Private, []), Public, []),
    Public = crypto:privkey_to_pubkey(rsa, Private),
    {[<<3>>, <<_:512>>] = NewPublic, NewPrivate} = crypto:generate_key(rsa, {512, 3}),
    signed(rsa, sha256, NewPrivate, NewPublic, [Pss]).

signatures() ->
    Q = 1 bsl 160 - 47,
    Cofactor = 3 bsl 862 + 330,
    P = Cofactor * Q + 1,
    G = binary:decode_unsigned(crypto:mod_pow(2, Cofactor, P)),
    signed(dss, sha, [P, Q, G, 12345], [P, Q, G, binary:decode_unsigned(crypto:mod_pow(G, 12345, P))], []),
    [begin
         {Public, Private} = crypto:generate_key(ecdh, Curve),
         {Public, Private} = crypto:generate_key(ecdh, Curve, Private),
         signed(ecdsa, sha256, [Private, Curve], [Public, Curve], [])
     end || Curve <- [secp256r1, secp521r1, wtls7, sect163k1, crypto:ec_curve(secp256k1), crypto:ec_curve(sect233k1)]],
    [begin
         {Public, Private} = crypto:generate_key(eddsa, Curve, <<7:Size/unit:8>>),
         show(Curve, signed(eddsa, none, [Private, Curve], [Public, Curve], []))
     end || {Curve, Size} <- [{ed25519, 32}, {ed448, 57}]],
    [begin
         {Public, Private} = crypto:generate_key(Type, []),
         {Public, Private} = crypto:generate_key(Type, [], Private),
         show(Type, byte_size(signed(Type, none, {expandedkey, Private}, Public, [])))
     end || Type <- [mldsa44, mldsa87, slh_dsa_sha2_128f]].

signed(Algorithm, Digest, Private, Public, Options) ->
    Signature = crypto:sign(Algorithm, Digest, ["te", <<"xt">>], Private, Options),
    true = crypto:verify(Algorithm, Digest, "text", Signature, Public, Options),
    false = crypto:verify(Algorithm, Digest, "test", Signature, Public, Options),
    Signature.

agreement() ->
    [begin
         {Public, Private} = crypto:generate_key(Type, Parameters),
         {OtherPublic, OtherPrivate} = crypto:generate_key(Type, Parameters),
         Secret = crypto:compute_key(Type, OtherPublic, Private, group_of(Parameters)),
         Secret = crypto:compute_key(Type, Public, OtherPrivate, group_of(Parameters))
     end || {Type, Parameters} <- [{dh, [mersenne(607), 3]}, {dh, [mersenne(2203), 3, 160]}, {ecdh, secp384r1},
                                   {ecdh, x25519}, {eddh, x448}]],
    <<32>> = crypto:compute_key(dh, 2, 5, [mersenne(607), 3]),
    [begin
         {Public, Private} = crypto:generate_key(ecdh, Curve, <<1000:256>>),
         show(Curve, [Public, Private, crypto:compute_key(ecdh, Public, Private, Curve)])
     end || Curve <- [secp256r1, brainpoolP320r1, sect283r1, x25519]].

group_of([P, G, _PrivateBits]) -> [P, G];
group_of(Parameters) -> Parameters.

encapsulation() ->
    [begin
         {Public, Private} = crypto:generate_key(Type, []),
         {Secret, Capsule} = crypto:encapsulate_key(Type, Public),
         Secret = crypto:decapsulate_key(Type, Private, Capsule),
         show(Type, [byte_size(Part) || Part <- [Public, Private, Secret, Capsule]])
     end || Type <- crypto:supports(kems)].

passwords() ->
    {Prime, Generator, Password} = {binary:encode_unsigned(mersenne(607)), <<3>>, <<"derived from a password">>},
    Verifier = crypto:mod_pow(Generator, Password, Prime),
    [begin
         {UserPublic, _} = User = crypto:generate_key(srp, {user, [Generator, Prime, Version]}, <<"user">>),
         {HostPublic, _} = Host = crypto:generate_key(srp, {host, [Verifier, Generator, Prime, Version]}, <<"host">>),
         Secret = crypto:compute_key(srp, HostPublic, User, {user, [Password, Prime, Generator, Version]}),
         Secret = crypto:compute_key(srp, UserPublic, Host, {host, [Verifier, Prime, Version]}),
         error = crypto:compute_key(srp, Prime, Host, {host, [Verifier, Prime, Version]}),
         show(Version, Secret)
     end || Version <- ['3', '6', '6a']].

certificates() ->
    Options = [{key, {namedCurve, secp256r1}}, {digest, sha256}],
    #{cert := Root} = Authority = public_key:pkix_test_root_cert("root", Options),
    Chain = public_key:pkix_test_data(#{root => Authority, intermediates => [], peer => Options}),
    {cert, Leaf} = lists:keyfind(cert, 1, Chain),
    [{'Certificate', Leaf, not_encrypted}] =
        public_key:pem_decode(public_key:pem_encode([{'Certificate', Leaf, not_encrypted}])),
    {ok, _} = public_key:pkix_path_validation(Root, [Leaf], []),
    #'Certificate'{signature = <<Front:20/binary, Byte, Back/binary>>} = Plain = public_key:der_decode('Certificate', Leaf),
    Forged = public_key:der_encode('Certificate', Plain#'Certificate'{signature = <<Front/binary, (bnot Byte), Back/binary>>}),
    {error, {bad_cert, invalid_signature}} = public_key:pkix_path_validation(Root, [Forged], []),
    Key = public_key:generate_key({namedCurve, secp256r1}),
    Entry = public_key:pem_entry_encode('ECPrivateKey', Key, {{"AES-128-CBC", <<1:128>>}, "password"}),
    [Read] = public_key:pem_decode(public_key:pem_encode([Entry])),
    Key = public_key:pem_entry_decode(Read, "password").

faults(Public, Private) ->
    [fun() -> crypto:sign(rsa, sha0, "", Private) end,
     fun() -> crypto:sign(rsa, sha, {digest, "short"}, Private) end,
     fun() -> crypto:sign(rsa, sha, "", Public) end,
     fun() -> crypto:sign(rsa, sha, "", Private, [{rsa_padding, rsa_pkcs1_oaep_padding}]) end,
     fun() -> crypto:sign(eddsa, none, "", [<<0:256>>, ed25519], [{rsa_pss_saltlen, 1}]) end,
     fun() -> crypto:sign(slh_dsa_sha2_128f, none, "", {seed, <<0:384>>}) end,
     fun() -> crypto:verify(ecdsa, sha, "", <<>>, [<<4, 1:512>>, secp256r1]) end,
     fun() -> crypto:public_encrypt(rsa, <<0:2000>>, Public, []) end,
     fun() -> crypto:generate_key(rsa, {100, 3}) end,
     fun() -> crypto:generate_key(ecdh, circle) end,
     fun() -> crypto:generate_key(dh, [23, 5]) end,
     fun() -> crypto:compute_key(dh, 1, 5, [mersenne(607), 3]) end,
     fun() -> crypto:compute_key(ecdh, <<4, 1:512>>, 1, secp256r1) end,
     fun() -> crypto:compute_key(ecdh, <<0:256>>, <<1:256>>, x25519) end].

failure(Fun) ->
    try Fun() catch error:{Class, {File, _Line}, Description} -> {Class, File, Description} end.

show(Label, Term) -> io:format("~w: ~w~n", [Label, erlang:phash2(Term)]).
